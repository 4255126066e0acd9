import { execFileSync } from "node:child_process";
import { request } from "node:https";
import { json } from "node:stream/consumers";
import fc from "fast-check";
import { expect, test } from "vitest";
import { z } from "zod";
import { defineResource } from "../../../schema/resource.js";
import { toYaml } from "../../../schema/yaml.js";
import { pathFolders, programsIn } from "../../../src/testing/cluster/binaries.js";
import { AWKWARD, awkwardObject } from "../../schema/awkward-values.js";
import { sharedCluster } from "../../support/cluster.js";

const names = { group: "yaml.test.example.com", version: "v1", kind: "Sample", plural: "samples" };
const Sample = defineResource({ ...names, scope: "Cluster", spec: z.unknown() });
const samples = [
  ...[...AWKWARD, "k".repeat(2000)].map((text) => ({ [text]: [text, { [text]: text }] })),
  ...fc.sample(awkwardObject, { seed: 2, numRuns: 2000 }),
];
const text = toYaml({ apiVersion: Sample.apiVersion, kind: "Sample", metadata: { name: "a" }, spec: { samples } });

async function readByServer(): Promise<unknown> {
  const cluster = await sharedCluster();
  await cluster.install(Sample);
  const headers = { authorization: `Bearer ${cluster.token}`, "content-type": "application/yaml" };
  const url = `${cluster.server}/apis/${Sample.apiVersion}/samples?dryRun=All`;
  return new Promise((resolve, reject) => {
    request(url, { method: "POST", headers, ca: cluster.ca, agent: false }, (response) => resolve(json(response)))
      .on("error", reject)
      .end(text);
  });
}

async function readByKubectl(kubectl: string): Promise<unknown> {
  const { kubeconfig } = await sharedCluster();
  const args = ["--kubeconfig", kubeconfig, "label", "--local", "--filename=-", "--output=json", "read=true"];
  return JSON.parse(execFileSync(kubectl, args, { input: text, encoding: "utf8", maxBuffer: 2 ** 26 }));
}

// The server reads YAML with kubectl's own library, and is there even on a machine that has no kubectl.
const folders = [process.env.KUBEZOD_CLUSTER_BIN ?? [], pathFolders()].flat();
const readers = [
  { name: "the API server", read: readByServer },
  ...programsIn(folders, "kubectl")
    .slice(0, 1)
    .map((kubectl) => ({ name: "kubectl", read: () => readByKubectl(kubectl) })),
];

test.each(readers)("$name reads back the same objects", async ({ read }) => {
  const object = await read();
  expect(object).toHaveProperty("kind", "Sample");
  expect(object).toHaveProperty("spec", { samples });
});
