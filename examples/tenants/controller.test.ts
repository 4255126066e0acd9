import { kinds } from "kubezod";
import { reconcileOnce } from "kubezod/testing";
import { expect, test } from "vitest";
import { controller } from "./controller.js";
import { Tenant } from "./resource.js";
import { SOURCE_NAMESPACE } from "./secrets.js";

const metadata = { name: "red", uid: "red-uid" };
const ownerReferences = [{ apiVersion: Tenant.apiVersion, kind: Tenant.kind, ...metadata, controller: true }];
const sharing = { metadata, spec: { secretSelector: { matchLabels: { share: "yes" } } } };

const source = (name: string, share = "yes") => ({
  kind: "Secret",
  metadata: { name, namespace: SOURCE_NAMESPACE, labels: { share } },
  type: "Opaque",
  data: { key: "dmFsdWU=" },
});
const child = (kind: string, name: string) => ({ kind, metadata: { name, namespace: "red", ownerReferences } });
const copy = (name: string) => ({ ...child("Secret", name), type: "Opaque" });
const named = (...names: string[]) => names.map((name) => ({ metadata: { name, namespace: "red" } }));

test("a tenant gets a namespace, a quota, and one binding for each role that a member holds", async () => {
  const pass = await reconcileOnce(controller, {
    metadata,
    spec: {
      quota: { pods: 10 },
      members: [
        { name: "lead", role: "admin" },
        { name: "auditor", role: "view" },
        { kind: "Group", name: "support", role: "view" },
      ],
    },
  });

  expect(pass.applied(kinds.Namespace)).toMatchObject([{ metadata: { name: "red" } }]);
  expect(pass.applied(kinds.ResourceQuota)).toMatchObject([{ spec: { hard: { pods: "10" } } }]);
  expect(pass.applied(kinds.RoleBinding)).toMatchObject([
    { roleRef: { name: "admin" }, subjects: [{ kind: "User", name: "lead" }] },
    { roleRef: { name: "view" }, subjects: [{ name: "auditor" }, { kind: "Group", name: "support" }] },
  ]);
  expect(pass.status?.conditions).toMatchObject([{ type: "Ready", status: "True" }]);
});

test("what the spec no longer asks for is pruned, and no selector selects nothing", async () => {
  const objects = [child("ResourceQuota", "tenant"), child("RoleBinding", "tenant-edit"), source("pull"), copy("pull")];

  const pass = await reconcileOnce(controller, { metadata, spec: {} }, { objects });

  expect(pass.pruned(kinds.ResourceQuota)).toMatchObject(named("tenant"));
  expect(pass.pruned(kinds.RoleBinding)).toMatchObject(named("tenant-edit"));
  expect(pass.pruned(kinds.Secret)).toMatchObject(named("pull"));
});

test("the selected Secrets are copied, and the copy of one that stopped matching is pruned", async () => {
  const pass = await reconcileOnce(controller, sharing, {
    objects: [source("pull"), source("old", "no"), copy("old")],
  });

  expect(pass.applied(kinds.Secret)).toMatchObject([{ ...named("pull")[0], data: { key: "dmFsdWU=" } }]);
  expect(pass.pruned(kinds.Secret)).toMatchObject(named("old"));
  expect(pass.status?.secrets).toEqual(["pull"]);
});

test("a tenant's own Secret is left alone, and does not hold up the others", async () => {
  const own = { kind: "Secret", metadata: { name: "a", namespace: "red" }, type: "Opaque" };

  const pass = await reconcileOnce(controller, sharing, { objects: [source("a"), source("b"), own, copy("old")] });

  expect(pass.applied(kinds.Secret)).toMatchObject(named("b"));
  expect(pass.pruned(kinds.Secret)).toMatchObject(named("old"));
  expect(pass.status?.conditions).toMatchObject([{ reason: "SecretTaken", message: "The namespace has its own a." }]);
});

test.each([
  ["NamespaceTaken", { name: "red" }],
  ["NamespaceTerminating", { name: "red", ownerReferences, deletionTimestamp: "2026-01-01T00:00:00Z" }],
])("nothing is put into a namespace that is reported as %s", async (reason, namespace) => {
  const objects = [{ kind: "Namespace", metadata: namespace }, source("pull")];

  const pass = await reconcileOnce(controller, sharing, { objects });

  expect([...pass.applied(kinds.Namespace), ...pass.applied(kinds.Secret)]).toEqual([]);
  expect(pass.status?.conditions).toMatchObject([{ status: "False", reason }]);
});
