import { readFile } from "node:fs/promises";
import { AuthorizationV1Api } from "@kubernetes/client-node";
import { type Client, kinds, type Operator, start } from "kubezod";
import { afterAll, beforeAll, expect, test } from "vitest";
import { parse } from "yaml";
import { clientAsGenerated, sharedCluster } from "../test-cluster.js";
import * as example from "./index.js";
import { ROLES } from "./resource.js";
import { SOURCE_NAMESPACE } from "./secrets.js";

const { Tenant } = example;
const cluster = await sharedCluster();
const { client } = cluster;
let serviceAccount: Client;
let operator: Operator;

const readyOf = async (name: string) => (await client.get(Tenant, { name }))?.status?.conditions?.[0];
const secretsIn = (namespace: string) => client.list(kinds.Secret, { namespace });
const sourceRef = (name: string) => ({ name, namespace: SOURCE_NAMESPACE });
const share = (name: string, tenant: string, type = "Opaque") =>
  client.create(kinds.Secret, { metadata: { ...sourceRef(name), labels: { tenant } }, type, data: { a: "MQ==" } });
const createSharing = (name: string) =>
  client.create(Tenant, { metadata: { name }, spec: { secretSelector: { matchLabels: { tenant: name } } } });

beforeAll(async () => {
  await client.apply(kinds.Namespace, { metadata: { name: SOURCE_NAMESPACE } });
  serviceAccount = await clientAsGenerated(cluster, example, { namespace: await cluster.namespace() });
  operator = await start([example.controller], { client: serviceAccount, logLevel: "error" });
});
afterAll(() => operator?.stop());

test("the sample gets its quota and bindings, and loses those that leave its spec", async () => {
  const { metadata } = await client.create(
    Tenant,
    parse(await readFile(new URL("sample.yaml", import.meta.url), "utf8")),
  );
  const namespace = metadata.name;
  const roles = async () => (await client.list(kinds.RoleBinding, { namespace })).map(({ roleRef }) => roleRef.name);
  const quotas = () => client.list(kinds.ResourceQuota, { namespace });

  await expect.poll(() => readyOf(namespace)).toMatchObject({ status: "True", observedGeneration: 1 });
  expect(await roles()).toEqual(["admin", "edit"]);
  expect(await quotas()).toMatchObject([{ spec: { hard: { pods: "20", "requests.cpu": "4" } } }]);

  await client.patch(Tenant, metadata, { spec: { quota: null, members: [{ name: "auditor", role: "view" }] } });
  await expect.poll(roles).toEqual(["view"]);
  await expect.poll(quotas).toEqual([]);
});

// The server is asked outright, because a binding to a role without rules would pass without this permission.
test("the operator may bind the members' roles, and no other", async () => {
  const mayBind = async (name: string) => {
    const resourceAttributes = { verb: "bind", group: "rbac.authorization.k8s.io", resource: "clusterroles", name };
    const body = { spec: { resourceAttributes } };
    return (await serviceAccount.api(AuthorizationV1Api).createSelfSubjectAccessReview({ body })).status?.allowed;
  };

  expect(await Promise.all([...ROLES, "cluster-admin"].map(mayBind))).toEqual([true, true, true, false]);
});

test("a copy follows its source, comes back when it is deleted, and goes when the source stops matching", async () => {
  const name = "tenant-follows";
  await createSharing(name);
  await share("follows", name);
  await expect.poll(() => secretsIn(name)).toMatchObject([{ metadata: { name: "follows" }, data: { a: "MQ==" } }]);

  const data = async () => (await secretsIn(name))[0]?.data;
  await client.patch(kinds.Secret, sourceRef("follows"), { data: { a: null, b: "Mg==" } });
  await expect.poll(data).toEqual({ b: "Mg==" });

  await client.delete(kinds.Secret, { name: "follows", namespace: name });
  await expect.poll(data).toEqual({ b: "Mg==" });

  await client.patch(kinds.Secret, sourceRef("follows"), { metadata: { labels: { tenant: null } } });
  await expect.poll(() => secretsIn(name)).toEqual([]);
});

test("a source that changed its type while the operator was down has its copy replaced", async () => {
  const name = "tenant-retyped";
  await share("retyped", name);
  await createSharing(name);
  await expect.poll(() => secretsIn(name)).toMatchObject([{ type: "Opaque" }]);

  await operator.stop();
  await client.delete(kinds.Secret, sourceRef("retyped"));
  await share("retyped", name, "example.com/token");
  operator = await start([example.controller], { client: serviceAccount, logLevel: "error" });

  await expect.poll(() => secretsIn(name)).toMatchObject([{ type: "example.com/token" }]);
  await expect.poll(() => readyOf(name)).toMatchObject({ status: "True" });
});

test("a tenant's own Secret keeps its name until it is deleted", async () => {
  const name = "tenant-clash";
  const own = { name: "clash", namespace: name };
  await createSharing(name);
  await expect.poll(() => readyOf(name)).toMatchObject({ status: "True" });
  await client.create(kinds.Secret, { metadata: own, data: { a: "b3du" } });

  await share("clash", name);
  await expect.poll(() => readyOf(name)).toMatchObject({ reason: "SecretTaken" });
  expect(await secretsIn(name)).toMatchObject([{ data: { a: "b3du" } }]);

  await client.delete(kinds.Secret, own);
  await expect.poll(() => secretsIn(name)).toMatchObject([{ data: { a: "MQ==" } }]);
});

test("a namespace that was there first is not taken over, and the tenant starts once it is gone", async () => {
  const name = await cluster.namespace();
  await createSharing(name);

  await expect.poll(() => readyOf(name)).toMatchObject({ status: "False", reason: "NamespaceTaken" });
  expect((await client.get(kinds.Namespace, { name }))?.metadata.ownerReferences).toBeUndefined();

  await client.delete(kinds.Namespace, { name });
  await expect.poll(() => readyOf(name), { timeout: 90_000 }).toMatchObject({ status: "True" });
});

test("deleting a tenant deletes its namespace", async () => {
  const name = "tenant-leaves";
  await createSharing(name);
  await expect.poll(() => readyOf(name)).toMatchObject({ status: "True" });

  await client.delete(Tenant, { name });

  await expect.poll(() => client.get(kinds.Namespace, { name }), { timeout: 90_000 }).toBeUndefined();
});

test("the server refuses a name that no namespace can have", async () => {
  await expect(createSharing("a.b")).rejects.toThrow("at most 63 characters and no dot");
});
