import { existsSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, relative, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { UsageError } from "../usage-error.js";
import { packOwnCopy } from "./pack.js";

/** Where a new project gets kubezod. */
export interface Dependency {
  /** For package.json. */
  readonly spec: string;
  /** A file to put in the project, which `spec` names. */
  readonly tarball?: { readonly path: string; readonly bytes: Uint8Array };
  /** It is on this machine, where the build of an image cannot reach it. */
  readonly local?: boolean;
}

/** By default the project carries a copy, which needs no registry and outlives the one that is running. */
export function dependencyOf(given: string | undefined, project: string): Dependency {
  if (given === undefined) {
    const { name, bytes } = packOwnCopy();
    return { spec: `file:vendor/${name}`, tarball: { path: `vendor/${name}`, bytes } };
  }
  if (given.trim() === "") throw new UsageError("--dependency must name a tarball or a git URL.");
  const path = pathIn(given);
  if (path === undefined) return { spec: given, local: given.startsWith("git+file:") };
  if (!existsSync(path)) throw new UsageError(`--dependency ${given}: no such file.`);
  // The user's path starts from the current folder, and npm's from the project.
  const fromProject = isAbsolute(path) ? path : relative(project, path);
  return { spec: `file:${fromProject.split(sep).join("/")}`, local: true };
}

function pathIn(spec: string): string | undefined {
  if (spec.startsWith("file://")) return fileURLToPath(spec);
  if (spec.startsWith("file:")) return spec.slice("file:".length);
  if (spec.startsWith("~/")) return resolve(homedir(), spec.slice(2));
  if (spec.startsWith(".") || isAbsolute(spec)) return spec;
  if (spec.includes(":")) return undefined;
  return /\.(tgz|tar|tar\.gz)$/.test(spec) || statSync(spec, { throwIfNoEntry: false }) ? spec : undefined;
}
