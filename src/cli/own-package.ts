import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

/** The parts of kubezod's package.json that the commands read. */
interface PackageManifest {
  readonly version: string;
  readonly devDependencies: Readonly<Record<string, string>>;
}

/** The copy of kubezod that is running, whether from its sources or from `dist`. */
export function ownPackage(): { root: string; manifest: PackageManifest } {
  let root = dirname(fileURLToPath(import.meta.url));
  while (!existsSync(join(root, "package.json")) && dirname(root) !== root) root = dirname(root);
  return { root, manifest: JSON.parse(readFileSync(join(root, "package.json"), "utf8")) };
}
