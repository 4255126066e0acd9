import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { scratchFolder } from "../../support/leftovers.js";
import { PROTOCOLS, setUp } from "./setup.js";

async function bundle(source: string): Promise<{ path: string; inputs: string[] }> {
  const path = join(scratchFolder(), "main.mjs");
  const { metafile } = await build({
    stdin: {
      resolveDir: join(import.meta.dirname, "../../.."),
      contents: `import { connect } from "./runtime/client/connect.ts"; import { kinds } from "./schema/kinds.ts";
        const client = await connect(); ${source}`,
    },
    banner: {
      js: 'import { createRequire as bundledRequire } from "node:module"; const require = bundledRequire(import.meta.url);',
    },
    ...{ bundle: true, platform: "node", format: "esm", outfile: path, metafile: true },
  });
  return { path, inputs: Object.keys(metafile.inputs) };
}

const run = (path: string, KUBECONFIG: string) =>
  promisify(execFile)(process.execPath, [path], { env: { KUBECONFIG }, timeout: 25_000 });

test.each(PROTOCOLS)(
  "over %s, a watch keeps the process alive and an idle connection does not",
  async (_name, options) => {
    const { proxy, namespace, put } = await setUp(options);
    const { path, inputs } = await bundle(`
    for await (const { object } of client.watch(kinds.ConfigMap, { namespace: "${namespace}", labels: "mine" })) {
      console.log(object.data.value);
      break;
    }
    await Promise.all([1, 2, 3].map(() => client.get(kinds.ConfigMap, { name: "a" })));`);
    const finished = run(path, proxy.kubeconfig);
    await proxy.watch();
    await put("a", "seen");
    expect(await finished).toEqual({ stdout: "seen\n", stderr: "" });
    expect(inputs.filter((input) => input.includes("client-node"))).toEqual([]);
  },
);

test("client.api() works in a bundle", async () => {
  const { proxy } = await setUp();
  const { path } = await bundle(`import { VersionApi } from "@kubernetes/client-node";
    console.log((await client.api(VersionApi).getCode()).major);`);
  expect((await run(path, proxy.kubeconfig)).stdout).toBe("1\n");
});
