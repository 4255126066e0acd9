import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { parseAllDocuments } from "yaml";
import { z } from "zod";
import { filesIn } from "../../../src/cli/generate/folder.js";
import { manifestsOf } from "../../../src/cli/generate/manifests.js";
import { writeFiles } from "../../../src/cli/write-files.js";
import { createController, defineResource, kinds, toYaml } from "../../../src/index.js";
import { pathFolders, programsIn } from "../../../src/testing/cluster/binaries.js";
import { scratch } from "../../src/cli/command-line.js";
import { sharedCluster } from "../../support/cluster.js";

const cluster = await sharedCluster();
const kubectls = programsIn([process.env.KUBEZOD_CLUSTER_BIN ?? [], pathFolders()].flat(), "kubectl").slice(0, 1);

function run(kubectl: string, args: string[], input?: string) {
  const flags = ["--kubeconfig", cluster.kubeconfig, "--cache-dir", scratch()];
  return spawnSync(kubectl, [...flags, ...args], { input, encoding: "utf8" });
}

function described(padding: number) {
  return defineResource({
    ...{ group: "kubectl.generate.example.com", version: "v1", kind: "Tome", plural: "tomes", scope: "Namespaced" },
    annotations: { "example.com/note": "counts too" },
    spec: z.object({ text: z.string().describe(`<é&>${"a".repeat(padding)}`) }),
  });
}

const LONGEST_PADDING = 262_144 - (sizeIn(manifestsOf({ Tome: described(300_000) }, {}).warnings) - 300_000);

function sizeIn([warning]: readonly string[]): number {
  return Number(warning?.match(/\((\d+) bytes/)?.[1]);
}

test("a CRD that is too large for client-side apply gets a warning that names server-side apply", () => {
  expect(manifestsOf({ Tome: described(LONGEST_PADDING) }, {}).warnings).toEqual([]);
  expect(manifestsOf({ Tome: described(LONGEST_PADDING + 1) }, {}).warnings).toEqual([
    expect.stringMatching(/tomes.kubectl.generate.example.com is too large.*--server-side/),
  ]);
});

test.each(kubectls)("the warning begins at the byte where kubectl apply begins to fail", (kubectl) => {
  const apply = (padding: number): string => {
    const text = toYaml(...manifestsOf({ Tome: described(padding) }, {}).parts["crds.yaml"]);
    return run(kubectl, ["apply", "--dry-run=server", "--validate=false", "--filename=-"], text).stderr;
  };
  expect(apply(LONGEST_PADDING)).toBe("");
  expect(apply(LONGEST_PADDING + 1)).toContain("Too long");
});

test.each(kubectls)("the kustomization builds to the same objects, and applies", async (kubectl) => {
  const [home, namespace] = [await cluster.namespace(), await cluster.namespace()];
  const reads = [kinds.Node];
  const controller = createController({ name: "tomes", resource: described(0), namespace, reads, reconcile() {} });
  const { parts } = manifestsOf({ controller }, { namespace: home, image: "example.com/tomes:1" });
  const folder = scratch();
  writeFiles(filesIn(folder, parts));

  const built = parseAllDocuments(run(kubectl, ["kustomize", folder]).stdout).map((document) => document.toJS());
  expect(new Set(built)).toEqual(new Set(Object.values(parts).flat()));
  expect(run(kubectl, ["apply", "--server-side", "--dry-run=server", "-k", folder])).toMatchObject({
    status: 0,
    stderr: "",
  });
});
