import { readFile } from "node:fs/promises";
import { type Client, encodeScenario, kinds, type Ref, start } from "kubezod";
import { expect, onTestFinished, test } from "vitest";
import { parseAllDocuments } from "yaml";
import { clientAsGenerated, sharedCluster } from "../test-cluster.js";
import { recordLog } from "../test-log.js";
import * as example from "./index.js";

const { Memcached, memcachedController, budgetController } = example;
const cluster = await sharedCluster();
const { client } = cluster;
const ANNOTATION = "cache.example.com/faults";
const scenario = encodeScenario("acme.fault", {
  rules: [{ point: "kube:poddisruptionbudgets.policy:patch", abort: true }],
});

const annotate = (as: Client, ref: Ref, value: string | null) =>
  as.patch(Memcached, ref, { metadata: { annotations: { [ANNOTATION]: value } } });

/** Applies fault-policy.yaml, for one namespace. */
async function applyPolicy(namespace: string): Promise<void> {
  const text = await readFile(new URL("fault-policy.yaml", import.meta.url), "utf8");
  const [policy, binding] = parseAllDocuments(text).map((document) => document.toJS());
  binding.spec.matchResources = { namespaceSelector: { matchLabels: { "kubernetes.io/metadata.name": namespace } } };
  await client.apply(kinds.ValidatingAdmissionPolicy, policy);
  await client.apply(kinds.ValidatingAdmissionPolicyBinding, binding);
}

/** Someone who may edit Memcacheds and Deployments, and has these verbs on them as well. */
async function user(namespace: string, name: string, verbs: string[]): Promise<Client> {
  const metadata = { namespace, name };
  const resources = ["memcacheds", "deployments", "deployments/status"];
  await client.create(kinds.Role, {
    metadata,
    rules: [{ apiGroups: [Memcached.group, "apps"], resources, verbs: ["patch", ...verbs] }],
  });
  await client.create(kinds.RoleBinding, {
    metadata,
    roleRef: { apiGroup: "rbac.authorization.k8s.io", kind: "Role", name },
    subjects: [{ kind: "ServiceAccount", namespace, name }],
  });
  return cluster.clientFor({ namespace, serviceAccount: name });
}

test("a scenario on a Memcached fails only the budget controller, which recovers when it goes", async () => {
  const namespace = await cluster.namespace();
  const ref = { namespace, name: namespace };
  const labels = { memcached: ref.name };
  const budget = () => client.get(kinds.PodDisruptionBudget, ref);
  const serviceAccount = await clientAsGenerated(cluster, example, { namespace: await cluster.namespace() });
  await applyPolicy(namespace);
  const developer = await user(namespace, "developer", []);
  const tester = await user(namespace, "tester", ["inject-faults"]);
  await client.create(Memcached, { metadata: { ...ref, labels }, spec: { size: 2 } });

  // The policy takes a moment to come into force, and refuses only a value that is new.
  let attempt = 0;
  const refusal = /takes the inject-faults permission/;
  await expect.poll(() => annotate(developer, ref, `other=${attempt++}`).catch(String)).toMatch(refusal);
  await annotate(developer, ref, null);

  const { logger, lines } = recordLog();
  const shard = { name: "test", labels };
  const operator = await start([memcachedController, budgetController], { client: serviceAccount, shard, logger });
  onTestFinished(() => operator.stop());
  await expect.poll(budget).toMatchObject({ spec: { maxUnavailable: 1 } });
  await expect(annotate(developer, ref, scenario)).rejects.toThrow(refusal);
  const annotated = { metadata: { annotations: { [ANNOTATION]: scenario } } };
  await expect(developer.patch(kinds.Deployment, ref, annotated)).rejects.toThrow(refusal);

  lines.length = 0;
  const failures = () => lines.filter(({ message }) => message === "reconcile failed");
  await annotate(tester, ref, scenario);
  await expect.poll(() => failures().length).toBeGreaterThan(0);

  await client.delete(kinds.PodDisruptionBudget, ref);
  await developer.patch(Memcached, ref, { spec: { size: 3 } });
  await expect.poll(() => client.get(kinds.Deployment, ref)).toMatchObject({ ...annotated, spec: { replicas: 3 } });
  const soFar = failures().length;
  await client.patch(kinds.Deployment, ref, { metadata: { labels: { touched: "yes" } } });
  await expect.poll(() => failures().length).toBeGreaterThan(soFar);
  expect(await budget()).toBeUndefined();

  await annotate(developer, ref, null);
  await expect.poll(budget).toBeDefined();
  expect((await client.get(kinds.Deployment, ref))?.metadata.annotations?.[ANNOTATION]).toBeUndefined();
  expect(new Set(failures().map(({ controller, error }) => `${controller}: ${error}`))).toEqual(
    new Set(["budget-controller: injected fault at kube:poddisruptionbudgets.policy:patch"]),
  );
}, 180_000);
