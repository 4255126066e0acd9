import { execFileSync, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";
import type { ContestantId } from "../report/results.js";

/** A program and its arguments. */
export type Command = readonly [string, ...string[]];

/** A path below the repository's root. */
export function projectPath(path: string): string {
  return fileURLToPath(new URL(`../../${path}`, import.meta.url));
}

const folder = projectPath("bench/contestants");
const goBinary = projectPath(".cache/bench/controller-runtime");
const bundle = projectPath(".cache/bench/kubezod.mjs");

export const stallMonitor = ["--import", new URL("../contestants/stall-monitor.js", import.meta.url).href];

export function commandOf(id: ContestantId, nodeFlags: readonly string[] = []): Command {
  if (id === "cr-update") return [goBinary];
  if (id === "cr-apply") return [goBinary, "--server-side"];
  if (id === "bundled") return [process.execPath, bundle];
  return [process.execPath, ...nodeFlags, `${folder}/${id === "dot-i" ? "dot-i/operator" : id}.js`];
}

/** Builds and installs what these contestants need, and returns those that can run here. */
export function prepare(wanted: readonly ContestantId[]): ContestantId[] {
  if ((wanted.includes("kubezod") || wanted.includes("bundled")) && !existsSync(projectPath("dist/src/index.js"))) {
    throw new Error("kubezod is measured as built, and there is no dist/. Run `npm run build` first.");
  }
  if (wanted.includes("bundled")) {
    const asInitDoes = { bundle: true, platform: "node", format: "esm", sourcemap: true, logLevel: "error" } as const;
    buildSync({ entryPoints: [`${folder}/kubezod.js`], outfile: bundle, tsconfigRaw: {}, ...asInitDoes });
  }
  if (wanted.includes("dot-i") && !existsSync(`${folder}/dot-i/node_modules/.package-lock.json`)) {
    console.error("Installing @dot-i/k8s-operator.");
    execFileSync("npm", ["ci", "--ignore-scripts", "--no-audit", "--no-fund"], {
      cwd: `${folder}/dot-i`,
      stdio: ["ignore", 2, 2],
    });
  }
  const withoutGo = wanted.filter((id) => !id.startsWith("cr-"));
  if (withoutGo.length === wanted.length) return withoutGo;
  if (spawnSync("go", ["version"]).error) {
    console.error("controller-runtime is left out: there is no `go` on PATH.");
    return withoutGo;
  }
  console.error("Building the controller-runtime contestant, which takes minutes the first time.");
  const env = { ...process.env, CGO_ENABLED: "0" };
  execFileSync("go", ["build", "-o", goBinary, "."], {
    cwd: `${folder}/controller-runtime`,
    env,
    stdio: ["ignore", 2, 2],
  });
  return [...wanted];
}
