import { Console } from "node:console";
import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { statSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, resolve } from "node:path";
import { createJiti } from "jiti";
import { note } from "./output.js";
import { ownPackage } from "./own-package.js";
import { causeOf, UsageError } from "./usage-error.js";

/** Whether the path names TypeScript or JavaScript, rather than a manifest. */
export function isModulePath(path: string): boolean {
  return /\.([cm]?[jt]s|[jt]sx)$/i.test(path);
}

/**
 * Runs the user's TypeScript or JavaScript module as it is, with no build, and returns its exports. It follows the
 * `paths` of the nearest tsconfig.json. What the module logs goes to stderr, since stdout is for the result.
 */
export async function loadModule(path: string): Promise<Record<string, unknown>> {
  const file = resolve(path);
  const ownConsole = globalThis.console;
  let stalled = (): void => {};
  // The exit is immediate, so that the operator sends no request, whatever the module catches.
  const refuseStart = (): void => {
    const fix = "Name a module that only exports the controllers, and call run() from another.";
    note(`error: ${path} starts an operator when it is imported. ${fix}`);
    process.exit(2);
  };
  subscribe("kubezod:start", refuseStart);
  try {
    if (statSync(file).isDirectory()) throw new Error("it is a folder. Name the module that exports the resources");
    if (!isModulePath(file)) throw new Error("it is not a TypeScript or JavaScript module");
    const jiti = createJiti(file, {
      alias: fallbacks(file),
      fsCache: false,
      interopDefault: false,
      tsconfigPaths: true,
    });
    globalThis.console = new Console(process.stderr);
    return await new Promise((loaded, failed) => {
      stalled = () => failed(new Error("it awaits something that never happens"));
      process.once("beforeExit", stalled);
      jiti.import<Record<string, unknown>>(file).then(loaded, failed);
    });
  } catch (cause) {
    throw new UsageError(`cannot load ${path}: ${causeOf(cause).trim()}`, { cause });
  } finally {
    process.off("beforeExit", stalled);
    unsubscribe("kubezod:start", refuseStart);
    globalThis.console = ownConsole;
  }
}

/** A module outside any project, such as an old revision saved to a scratch folder, gets the command's own packages. */
function fallbacks(file: string): Record<string, string> {
  const own = (path: string): string =>
    join(ownPackage().root, import.meta.url.endsWith(".ts") ? `${path}.ts` : `dist/${path}.js`);
  const alias: Record<string, string> = {};
  if (!folderOf("kubezod", file)) {
    alias["kubezod/schema"] = own("schema/index");
    alias.kubezod = own("src/index");
  }
  const zod = folderOf("zod", file) ? undefined : folderOf("zod", import.meta.url);
  if (zod) alias.zod = zod;
  return alias;
}

function folderOf(name: string, from: string): string | undefined {
  try {
    return dirname(createRequire(from).resolve(`${name}/package.json`));
  } catch {
    return undefined;
  }
}
