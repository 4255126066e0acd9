import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { describe, expect, it, onTestFinished } from "vitest";
import { failureOf, Sandbox } from "../../../src/testing/cluster/sandbox.js";
import { processesIn, scratchFolder } from "../../support/leftovers.js";

const idle = (folder: string): string[] => ["-e", "setInterval(() => {}, 1000)", folder];

async function open(): Promise<Sandbox> {
  const sandbox = await Sandbox.open(join(scratchFolder(), "box"));
  onTestFinished(() => sandbox.close());
  return sandbox;
}

/** A process group of its own, from a minified bundle, with one program in a sandbox under `temp`. */
async function startOwner(thenRun: string) {
  const temp = scratchFolder();
  const outfile = join(scratchFolder(), "owner.mjs");
  const contents = `
    import { Sandbox } from "../../../src/testing/cluster/sandbox.js";
    const sandbox = await Sandbox.open();
    await sandbox.start(process.execPath, ["-e", "setInterval(() => {}, 1000)", sandbox.folder], {});
    console.log("up");
    ${thenRun}`;
  const stdin = { contents, resolveDir: fileURLToPath(new URL(".", import.meta.url)) };
  await build({ stdin, outfile, bundle: true, minify: true, keepNames: true, platform: "node", format: "esm" });
  const owner = spawn(process.execPath, [outfile], { detached: true, env: { TMPDIR: temp } });
  onTestFinished(() => void owner.kill("SIGKILL"));
  const exited = once(owner, "exit");
  await once(owner.stdout, "data");
  return { pid: Number(owner.pid), exited, leftovers: () => [...processesIn(temp), ...readdirSync(temp)] };
}

describe("a sandbox", () => {
  it("has no process and no folder once it is closed", async () => {
    const sandbox = await open();
    await sandbox.start(process.execPath, idle(sandbox.folder), {});
    expect(processesIn(sandbox.folder)).toHaveLength(2);
    await sandbox.close();
    expect(processesIn(sandbox.folder)).toEqual([]);
    expect(existsSync(sandbox.folder)).toBe(false);
  });

  it.each([
    ["its owner", 1, "SIGKILL"],
    ["its owner's process group", -1, "SIGKILL"],
    ["its owner's process group", -1, "SIGINT"],
  ])("leaves nothing when %s (%i) gets %s", async (_, sign, signal) => {
    const { pid, leftovers } = await startOwner("setInterval(() => {}, 1000)");
    expect(leftovers()).toHaveLength(3);
    process.kill(sign * pid, signal);
    await expect.poll(leftovers).toEqual([]);
  });

  it("lets an owner that forgot to close it exit, and leaves nothing", async () => {
    const { exited, leftovers } = await startOwner("");
    expect(await exited).toEqual([0, null]);
    await expect.poll(leftovers).toEqual([]);
  });

  it("is cleaned up by its owner when the watchdog was killed", async () => {
    const sandbox = await open();
    const program = await sandbox.start(process.execPath, idle(sandbox.folder), {});
    const watchdog = processesIn(sandbox.folder).find(({ pid }) => pid !== program.pid);
    process.kill(Number(watchdog?.pid), "SIGKILL");
    await sandbox.close();
    await expect.poll(() => processesIn(sandbox.folder)).toEqual([]);
    expect(existsSync(sandbox.folder)).toBe(false);
  });

  it("refuses a folder that exists, and leaves its contents alone", async () => {
    const folder = join(scratchFolder(), "taken");
    mkdirSync(folder);
    writeFileSync(join(folder, "keep"), "");
    await expect(Sandbox.open(folder)).rejects.toMatchObject({ code: "EEXIST" });
    await expect.poll(() => processesIn(folder)).toEqual([]);
    expect(readdirSync(folder)).toEqual(["keep"]);
  });

  it("tells how a program ended, and what it wrote last", async () => {
    const sandbox = await open();
    const failing = await sandbox.start("/bin/sh", ["-c", "echo no room >&2; exit 3"], {});
    const absent = await sandbox.start(join(sandbox.folder, "absent"), [], {});
    await expect.poll(() => failureOf(failing).message).toBe("sh exited with 3. The end of its output:\n  no room");
    await expect.poll(() => absent.ended).toMatch(/could not be started: .*ENOENT/);
  });
});
