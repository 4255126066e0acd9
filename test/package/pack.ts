import { cpSync, existsSync, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TestProject } from "vitest/node";
import { exec, folderWith, ROOT } from "./shell.js";

declare module "vitest" {
  interface ProvidedContext {
    packed: {
      /** For whatever the checks make. */
      scratch: string;
      /** A git repository of the working tree. */
      repository: string;
      tarball: string;
      files: string[];
      /** A project that has the tarball installed, and nothing else. */
      consumer: string;
    };
  }
}

/** Packs a copy of the working tree, so that the checkout's own `dist` is neither trusted nor touched. */
export default async function setup(project: TestProject): Promise<() => void> {
  const scratch = mkdtempSync(join(tmpdir(), "kubezod-package-"));
  const remove = (): void => rmSync(scratch, { recursive: true, force: true });
  try {
    const repository = join(scratch, "repository");
    const tracked = await exec(ROOT, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard");
    for (const file of tracked.split("\0")) {
      if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(repository, file));
    }
    const author = ["-c", "user.name=kubezod", "-c", "user.email=kubezod@example.com", "-c", "commit.gpgsign=false"];
    await exec(repository, "git", "init");
    await exec(repository, "git", "add", ".");
    await exec(repository, "git", ...author, "commit", "--no-verify", "--message", "The working tree");

    symlinkSync(join(ROOT, "node_modules"), join(repository, "node_modules"));
    folderWith(join(repository, "dist"), { "left-over.js": "" });
    const [packed] = JSON.parse(await exec(repository, "npm", "pack", "--json", "--pack-destination", scratch));
    const tarball = join(scratch, packed.filename);
    const consumer = folderWith(join(scratch, "consumer"), { "package.json": "{}" });
    await exec(consumer, "npm", "install", tarball);

    const files = packed.files.map(({ path }: { path: string }) => path);
    project.provide("packed", { scratch, repository, tarball, files, consumer });
    return remove;
  } catch (error) {
    remove();
    throw error;
  }
}
