import { execFileSync, execSync } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ownPackage } from "../own-package.js";
import { causeOf, UsageError } from "../usage-error.js";

/** The running copy of kubezod as a tarball, whether it is a checkout or was installed. That copy is only read. */
export function packOwnCopy(): { name: string; bytes: Uint8Array } {
  const { root, manifest } = ownPackage();
  const stage = mkdtempSync(join(tmpdir(), "kubezod-"));
  try {
    if (import.meta.url.endsWith(".ts")) {
      const build = ["--import", "tsx", "scripts/build.ts", join(stage, "dist")];
      execFileSync(process.execPath, build, { cwd: root, stdio: "pipe" });
    } else {
      cpSync(join(root, "dist"), join(stage, "dist"), { recursive: true });
    }
    for (const file of ["LICENSE", "README.md"])
      if (existsSync(join(root, file))) cpSync(join(root, file), join(stage, file));
    // npm would run `prepare`, which needs the sources.
    writeFileSync(
      join(stage, "package.json"),
      `${JSON.stringify({ ...manifest, scripts: undefined }, undefined, 2)}\n`,
    );
    // Through a shell, since npm is a script on Windows. The flags outweigh whatever the user has configured.
    execSync("npm pack --pack-destination . --no-dry-run --no-workspaces", { cwd: stage, stdio: "pipe" });
    const bytes = readFileSync(join(stage, `kubezod-${manifest.version}.tgz`));
    // Two builds of one version get two names, so a lockfile never takes one for the other.
    const digest = createHash("sha256").update(bytes).digest("hex").slice(0, 8);
    return { name: `kubezod-${manifest.version}-${digest}.tgz`, bytes };
  } catch (cause) {
    const fix = "Give a tarball or a git URL with --dependency.";
    throw new UsageError(`cannot pack the kubezod in ${root}: ${causeOf(cause).trim()}\n${fix}`, { cause });
  } finally {
    rmSync(stage, { recursive: true, force: true });
  }
}
