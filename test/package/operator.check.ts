import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, expect, inject, test } from "vitest";
import { z } from "zod";
import { defineResource, kinds } from "../../src/index.js";
import { startCluster } from "../../src/testing/index.js";
import { launch } from "./running.js";
import { exec, folderWith, tool } from "./shell.js";

const { scratch, repository, consumer } = inject("packed");
const names = { group: "example.com", version: "v1", kind: "Note", plural: "notes", scope: "Namespaced" } as const;
const Note = defineResource({ ...names, spec: z.object({ text: z.string() }), status: z.object({ yaml: z.string() }) });
const cluster = await startCluster({ resources: [Note] });
afterAll(() => cluster.stop());

const IMPORTED = "{ createController, defineResource, kinds, run, toYaml }";
const BODY = `
const Note = defineResource({ ...${JSON.stringify(names)}, spec: z.object({ text: z.string() }), status: z.object({ yaml: z.string() }) });
const namespace = process.env.NAMESPACE;
const reconcile = async ({ metadata, spec }, ctx) => {
  await ctx.apply(kinds.ConfigMap, { metadata: { name: metadata.name }, data: spec });
  return { status: { yaml: toYaml(spec) } };
};
run([createController({ name: "notes", resource: Note, namespace, owns: [kinds.ConfigMap], reconcile })], { lease: { namespace } });
`;
const SOURCES = {
  "operator.mjs": `import ${IMPORTED} from "kubezod";\nimport { z } from "zod";${BODY}`,
  "operator.cjs": `const ${IMPORTED} = require("kubezod");\nconst { z } = require("zod");${BODY}`,
};
folderWith(consumer, SOURCES);

async function expectToOperate(folder: string, file: string): Promise<void> {
  const namespace = await cluster.namespace();
  const ref = { name: "one", namespace };
  await cluster.client.create(Note, { metadata: ref, spec: { text: "on" } });
  const operator = launch(folder, { KUBECONFIG: cluster.kubeconfig, NAMESPACE: namespace }, "node", file);
  await expect.poll(operator.output).toContain("operator ready");
  await expect.poll(async () => (await cluster.client.get(Note, ref))?.status).toEqual({ yaml: 'text: "on"\n' });
  expect((await cluster.client.get(kinds.ConfigMap, ref))?.data).toEqual({ text: "on" });
  expect(await operator.interrupt()).toBe(0);
}

/** Into a folder that has no node_modules above it, and with no flag that a user would have to be told of. */
async function bundled(project: string, source: string, format: "esm" | "cjs"): Promise<[string, string]> {
  const [folder, file] = [join(scratch, "bundles"), format === "esm" ? "bundle.mjs" : "bundle.cjs"];
  const flags = ["--bundle", "--platform=node", `--format=${format}`, `--outfile=${join(folder, file)}`];
  await exec(project, tool("esbuild"), source, ...flags);
  return [folder, file];
}

test.each(Object.keys(SOURCES))("%s runs from the tarball", (file) => expectToOperate(consumer, file));

test.each([
  ["operator.mjs", "esm"],
  ["operator.mjs", "cjs"],
  ["operator.cjs", "esm"],
  ["operator.cjs", "cjs"],
] as const)("%s runs as one %s file", async (file, format) =>
  expectToOperate(...(await bundled(consumer, file, format))),
);

test("a git URL installs a copy that runs in every way, and can start a project", async () => {
  const project = folderWith(join(scratch, "from-git"), { "package.json": "{}", ...SOURCES });
  await exec(project, "npm", "install", `git+${pathToFileURL(repository)}`);
  for (const file of Object.keys(SOURCES)) await expectToOperate(project, file);
  await expectToOperate(...(await bundled(project, "operator.mjs", "esm")));

  await exec(project, "node_modules/.bin/kubezod", "init", "new", "--group", "example.com", "--kind", "Note");
  expect(await exec(project, "sh", "-c", "tar -tzf new/vendor/*.tgz")).toContain("package/dist/src/cli/main.js\n");
});
