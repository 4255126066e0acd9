import { afterAll, beforeAll, expect, test } from "vitest";
import { z } from "zod";
import { crd } from "../../../schema/crd.js";
import { k8s } from "../../../schema/k8s.js";
import { kinds } from "../../../schema/kinds.js";
import type { ResourceDefinition } from "../../../schema/resource.js";
import { widget } from "../../schema/translate/widget.js";
import { minorVersion, sharedCluster } from "../../support/cluster.js";
import { create, install, objectionTo, pathOf, send, uninstall } from "./judge.js";

const manifest = crd(
  widget({
    group: "options.test",
    spec: z.object({ size: z.int32(), tier: z.enum(["gold", "tin"]) }),
    status: z.object({ replicas: z.int32().optional(), conditions: k8s.conditions().optional() }),
    shortNames: ["optwidget"],
    categories: ["optwidgets"],
    columns: [
      { name: "Size", jsonPath: ".spec.size" },
      { name: "Ready", jsonPath: '.status.conditions[?(@.type=="Ready")].status', priority: 1 },
      { name: "Age", jsonPath: ".metadata.creationTimestamp" },
    ],
    scale: { specReplicasPath: ".spec.size", statusReplicasPath: ".status.replicas" },
    selectableFields: [{ jsonPath: ".spec.tier" }],
  }),
);

beforeAll(async () => {
  await install(manifest);
  await Promise.all(["gold", "tin"].map((tier) => create(manifest, { spec: { size: 2, tier } }, tier)));
});
afterAll(() => uninstall(manifest));

test("kubectl get shows the columns", async () => {
  const { body } = await send(
    "GET",
    `${pathOf(manifest)}/gold`,
    undefined,
    "application/json;as=Table;v=v1;g=meta.k8s.io",
  );
  expect(body).toMatchObject({ rows: [{ cells: ["gold", 2, null, expect.stringMatching(/^\d+[sm]/)] }] });
});

test("scaling changes the spec", async () => {
  await send("PATCH", `${pathOf(manifest)}/tin/scale`, { spec: { replicas: 5 } });
  expect((await send("GET", `${pathOf(manifest)}/tin`)).body.spec).toEqual({ size: 5, tier: "tin" });
});

test("a field selector finds objects by a selectable field, from Kubernetes 1.31 on", async () => {
  const { body } = await send("GET", `${pathOf(manifest)}?fieldSelector=spec.tier%3Dgold`);
  const refused = { message: "field label not supported: spec.tier" };
  expect(body).toMatchObject((await minorVersion()) < 31 ? refused : { items: [{ metadata: { name: "gold" } }] });
});

test("the client applies a CRD as it is", async () => {
  const { client } = await sharedCluster();
  const applied = await client.apply(kinds.CustomResourceDefinition, manifest, { force: true });
  expect(applied.spec.names).toEqual(manifest.spec.names);
});

test.for<[string, Partial<ResourceDefinition>]>([
  ["no spec and no status", {}],
  ["a status alone, with a default", { status: z.object({ phase: z.string().default("New") }).prefault({}) }],
  ["a required, described status", { status: z.object({}).describe("State.").nonoptional(), description: "A widget." }],
  ["further fields", { fields: { data: k8s.raw(), status: z.string().optional() } }],
  ["a spec of any shape", { spec: z.json(), status: k8s.raw() }],
  ["an immutable spec that may be left out", { spec: z.object({ a: z.int() }).check(k8s.immutable()).optional() }],
  ["labels and annotations", { labels: { "a.b/c": "d" }, annotations: { "A.b/c": "any text" } }],
  [
    "an approved Kubernetes group",
    { group: "a.k8s.io", annotations: { "api-approved.kubernetes.io": "unapproved, a test" } },
  ],
  ["a rule that runs on a create too", { rules: [{ rule: "!oldSelf.hasValue() || true", optionalOldSelf: true }] }],
  ["a rule of several lines", { rules: [{ rule: "true ||\nfalse", message: "never" }] }],
  [
    "keywords laid over a schema",
    {
      spec: z.object({
        a: z
          .object({ b: z.int().optional() })
          .check(k8s.openapi({ oneOf: [{ required: ["b"] }], "x-kubernetes-map-type": "atomic" })),
        c: z.custom().check(
          k8s.openapi({
            type: "array",
            items: { type: "string", pattern: "(?i)^\\pL$" },
            "x-kubernetes-list-type": "atomic",
          }),
        ),
        d: k8s
          .intOrString()
          .check(k8s.openapi({ not: { enum: [0] }, allOf: [{ maximum: 9 }], title: "D", example: 1, default: 1 })),
      }),
    },
  ],
])("the server takes a resource with %s", async ([, options]) => {
  expect(await objectionTo(crd(widget({ group: "dry.options.test", ...options })))).toBeUndefined();
});
