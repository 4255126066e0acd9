import { kinds, type Operator, start } from "kubezod";
import { afterAll, beforeAll, expect, test } from "vitest";
import { clientAsGenerated, sharedCluster } from "../test-cluster.js";
import * as example from "./index.js";

const cluster = await sharedCluster();
const { client } = cluster;
// A shard keeps the operator away from other tests' namespaces.
const shard = { name: "test", labels: { "example.com/default-deny-test": await cluster.namespace() } };
const policyOf = (namespace: string) => client.get(kinds.NetworkPolicy, { namespace, name: "default-deny" });
const enrol = (name: string) => client.patch(kinds.Namespace, { name }, { metadata: { labels: shard.labels } });
let operator: Operator;

beforeAll(async () => {
  const serviceAccount = await clientAsGenerated(cluster, example, { namespace: await cluster.namespace() });
  operator = await start([example.controller], { client: serviceAccount, shard, logLevel: "warn" });
});
afterAll(() => operator?.stop());

test("a namespace gets the policy, which comes back when it is edited or deleted", async () => {
  const namespace = await cluster.namespace();
  const ref = { namespace, name: "default-deny" };
  const spec = async () => (await policyOf(namespace))?.spec;
  const denyAll = { podSelector: {}, policyTypes: ["Ingress"] };

  await enrol(namespace);
  await expect.poll(spec).toEqual(denyAll);
  expect((await policyOf(namespace))?.metadata.ownerReferences).toMatchObject([{ kind: "Namespace", name: namespace }]);

  await client.patch(kinds.NetworkPolicy, ref, { spec: { podSelector: { matchLabels: { app: "none" } } } });
  await expect.poll(spec).toEqual(denyAll);

  await client.delete(kinds.NetworkPolicy, ref);
  await expect.poll(spec).toEqual(denyAll);
});

test("kube-system is left open", async () => {
  const later = await cluster.namespace();
  await enrol("kube-system");
  await enrol(later);

  await expect.poll(() => policyOf(later)).toBeDefined();
  expect(await policyOf("kube-system")).toBeUndefined();
});
