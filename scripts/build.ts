// Builds the package into `dist`, or into the folder given. It prints nothing, since `npm pack --json` runs it.
import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { buildSync } from "esbuild";

const require = createRequire(import.meta.url);
const ENTRY_FOLDERS = ["src", "schema", "src/testing"];

const target = process.argv[2] ?? "dist";
// Swapped in at the end, so that a failed build leaves the last one, and no file outlives its source.
const draft = fs.mkdtempSync(`${target}-`);
try {
  compile();
  addRequireEntries();
  addYamlForBundlers();
  fs.chmodSync(join(draft, "src/cli/main.js"), 0o755);
  fs.chmodSync(draft, 0o755);
  fs.rmSync(target, { recursive: true, force: true });
  fs.renameSync(draft, target);
} finally {
  fs.rmSync(draft, { recursive: true, force: true });
}

/** Leaves the types to `npm run typecheck`, which spares everyone who installs from git the wait. */
function compile(): void {
  const tsc = [require.resolve("typescript/bin/tsc"), "-p", "tsconfig.build.json", "--noCheck", "--outDir", draft];
  if (spawnSync(process.execPath, tsc, { stdio: "inherit" }).status !== 0) throw new Error("tsc failed.");
}

/** Node requires the ES modules themselves. TypeScript's `node16` mode wants a CommonJS file to believe it. */
function addRequireEntries(): void {
  for (const folder of ENTRY_FOLDERS) {
    fs.writeFileSync(join(draft, folder, "index.cjs"), 'module.exports = require("./index.js");\n');
    const types = '// @ts-ignore Node 20.19 can require an ES module.\nexport * from "./index.js";\n';
    fs.writeFileSync(join(draft, folder, "index.d.cts"), types);
  }
}

/**
 * For Node, `yaml` is CommonJS that requires built-in modules, which throws inside an ESM bundle, and its `exports`
 * hide its ES modules. So the library imports `#yaml`, which package.json leads to a copy of those for bundlers alone.
 */
function addYamlForBundlers(): void {
  const folder = dirname(require.resolve("yaml/package.json"));
  buildSync({
    stdin: { contents: 'export * from "yaml"; export * from "yaml/util";', resolveDir: "." },
    banner: { js: `/*! yaml\n${fs.readFileSync(join(folder, "LICENSE"), "utf8")}*/` },
    ...{ bundle: true, platform: "browser", format: "esm", outfile: join(draft, "yaml-for-bundlers.js") },
  });
  for (const name of fs.readdirSync(draft, { recursive: true, encoding: "utf8" })) {
    if (!/^(schema|runtime)\b.*\.js$/.test(name)) continue;
    const path = join(draft, name);
    fs.writeFileSync(path, fs.readFileSync(path, "utf8").replace(/ from "(yaml(?:\/util)?)";$/gm, ' from "#$1";'));
  }
}
