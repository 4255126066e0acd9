import { existsSync } from "node:fs";
import { connect, kinds } from "kubezod";
import { expect, onTestFinished, test } from "vitest";
import { runScript } from "../test-process.js";
import { Memcached } from "./index.js";

const demo = new URL("demo.ts", import.meta.url);

test("the demo narrates each step, and exits with 0", async () => {
  const { exitCode, output } = runScript(demo);

  expect(await exitCode, output()).toBe(0);
  expect(output()).toMatch(/The server refused it: .*spec\.size.*less than or equal to 3/);
  expect(output()).toContain('"image":"memcached:1.6.26-alpine3.19"');
  expect(output()).toContain("A Deployment appeared: 2 replicas, owned by Memcached demo.");
  expect(output()).toContain("readyReplicas=0, Available=False (MinimumReplicasUnavailable)");
  expect(output()).toContain("5 replicas went back to 2");
  expect(output()).toContain("The garbage collector deleted the Deployment.");
});

test("with --keep the demo serves the kubeconfig that it prints, until Ctrl-C", async () => {
  const { exitCode, output, kill } = runScript(demo, { args: ["--keep"] });
  await expect.poll(output, { timeout: 100_000 }).toContain("Press Ctrl-C");
  const kubeconfig = /KUBECONFIG=(.+)/.exec(output())?.[1] ?? "";
  const client = await connect({ kubeconfig });
  onTestFinished(() => client.close());

  await client.create(Memcached, { metadata: { name: "mine" }, spec: { size: 1 } });
  await expect.poll(() => client.get(kinds.Deployment, { name: "mine" })).toBeDefined();

  kill("SIGINT");
  expect(await exitCode, output()).toBe(0);
  expect(existsSync(kubeconfig)).toBe(false);
});
