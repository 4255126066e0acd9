import { expect, test } from "vitest";
import { z } from "zod";
import * as mini from "zod/mini";
import { crd, problemsOf } from "../../schema/crd.js";
import { k8s } from "../../schema/k8s.js";
import { kinds } from "../../schema/kinds.js";
import { SchemaError } from "../../schema/problem.js";
import { defineKind, type ResourceDefinition } from "../../schema/resource.js";
import { specOf, widget } from "./translate/widget.js";

const spec = z.object({
  size: z.int32().min(1).max(3).describe("How many."),
  tags: z.array(z.string()).optional(),
  any: z.json().optional(),
});
const status = z.object({ replicas: z.number().optional(), conditions: k8s.conditions().optional() });
const versionOf = (options: Partial<ResourceDefinition>) => crd(widget(options)).spec.versions[0];

test("a plain resource gives a plain CRD", () => {
  const resource = widget({
    spec: spec.pick({ size: true }),
    status: status.pick({ replicas: true }),
    description: "A widget.",
    shortNames: ["w"],
  });
  const size = { type: "integer", format: "int32", minimum: 1, maximum: 3, description: "How many." };
  const openAPIV3Schema = {
    type: "object",
    description: "A widget.",
    required: ["spec"],
    properties: {
      apiVersion: { type: "string" },
      kind: { type: "string" },
      metadata: { type: "object" },
      spec: { type: "object", required: ["size"], properties: { size } },
      status: { type: "object", properties: { replicas: { type: "number" } } },
    },
  };
  expect(crd(resource)).toStrictEqual({
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: "widgets.example.com" },
    spec: {
      group: "example.com",
      names: { kind: "Widget", listKind: "WidgetList", plural: "widgets", singular: "widget", shortNames: ["w"] },
      scope: "Cluster",
      versions: [
        { name: "v1", served: true, storage: true, subresources: { status: {} }, schema: { openAPIV3Schema } },
      ],
    },
  });
});

test("only what Zod would not let an input omit is required, and only a status brings its subresource", () => {
  const rootOf = (options: Partial<ResourceDefinition>) => versionOf(options).schema.openAPIV3Schema;
  expect(rootOf({ spec: spec.optional(), status }).required).toBeUndefined();
  expect(rootOf({ spec: spec.prefault({ size: 1 }) }).required).toBeUndefined();
  expect(rootOf({ status: status.nonoptional(), fields: { data: z.string() } }).required).toEqual(["status", "data"]);
  expect(versionOf({ spec }).subresources).toBeUndefined();
});

test("each call returns a copy of its own, and reads the schemas once", () => {
  let reads = 0;
  const resource = widget({ spec: z.object({ a: z.int().default(() => Math.sign(++reads)) }) });
  crd(resource).spec.versions.pop();
  const afterFirst = reads;
  expect(crd(resource).spec.versions).toHaveLength(1);
  expect(problemsOf(resource)).toEqual([]);
  expect(reads).toBe(afterFirst);
});

test("one error has the mistakes in the names, the schemas and the options", () => {
  const resource = widget({
    plural: "Widgets",
    spec: z.object({ at: z.date() }),
    columns: [{ name: "A", jsonPath: ".spec.a" }],
  });
  expect(() => crd(resource)).toThrow(SchemaError);
  expect(() => crd(resource)).toThrow(/^Widget cannot become a CRD \(3 problems\):\n {2}plural: "Widgets" must/);
  expect(problemsOf(resource).map(({ path }) => path)).toEqual(["plural", "spec.at", "columns[0].jsonPath"]);
});

test("a kind that is defined elsewhere has its names checked, and no CRD", () => {
  expect(Object.values(kinds).flatMap(problemsOf)).toEqual([]);
  expect(
    problemsOf(defineKind({ group: "", version: "V1", kind: "A", plural: "as", scope: "Namespaced" })),
  ).toMatchObject([{ path: "version" }]);
  expect(() => crd(kinds.Secret)).toThrow("defined elsewhere");
});

test.for<[string, object]>([
  ["group", { group: "" }],
  ["group", { group: "example" }],
  ["group", { group: "Example.com" }],
  ["group", { group: undefined }],
  ["group", { group: "widgets.k8s.io" }],
  ["version", { version: "1" }],
  ["kind", { kind: "My Widget" }],
  ["kind", { kind: "W".repeat(60) }],
  ["kind", { kind: undefined }],
  ["scope", { scope: "namespaced" }],
  ["singular", { singular: "Widget" }],
  ["shortNames[1]", { shortNames: ["w", "W"] }],
  ["categories", { categories: "all" }],
  ["labels.a", { labels: { a: "b c" } }],
  ['annotations["a b"]', { annotations: { "a b": "c" } }],
  ["description", { description: 1 }],
  ["shortnames", { shortnames: ["w"] }],
  ["spec", { spec: { size: z.int() } }],
  ["status", { status: z.string() }],
  ["fields.spec", { fields: { spec } }],
  ["fields.metadata", { fields: { metadata: spec } }],
  ["rules", { rules: ["self.spec.size > 0"] }],
  ["columns[0].jsonPath", { columns: [{ name: "A", jsonPath: "spec.size" }] }],
  ["columns[0].jsonPath", { columns: [{ name: "A", jsonPath: ".spec.constructor" }] }],
  ["columns[0].type", { columns: [{ name: "A", jsonPath: ".spec.any.a" }] }],
  ["columns[0].type", { columns: [{ name: "A", jsonPath: ".spec.size", type: "int" }] }],
  ["columns[0].name", { columns: [{ jsonPath: ".spec.size" }] }],
  ["scale.specReplicasPath", { scale: { specReplicasPath: ".spec.sise", statusReplicasPath: ".status.replicas" } }],
  ["scale.specReplicasPath", { scale: { specReplicasPath: ".spec.tags", statusReplicasPath: ".status.replicas" } }],
  ["scale.statusReplicasPath", { scale: { specReplicasPath: ".spec.size", statusReplicasPath: ".spec.size" } }],
  ["selectableFields[0].jsonPath", { selectableFields: [{ jsonPath: ".spec.tags" }] }],
  ["selectableFields[0].jsonPath", { selectableFields: [{ jsonPath: ".metadata.name" }] }],
  ["selectableFields[0].jsonPath", { selectableFields: [".spec.size"] }],
  ["selectableFields[1].jsonPath", { selectableFields: [{ jsonPath: ".spec.size" }, { jsonPath: ".spec.size" }] }],
])("reports %s in %j", ([path, options]) => {
  expect(problemsOf(widget({ spec, status, ...options }))).toMatchObject([{ path }]);
});

test.for([
  [".spec.size", "integer"],
  [".spec.tags", "string"],
  [".spec.tags[0]", "string"],
  [".status.replicas", "number"],
  ['.status.conditions[?(@.type=="Ready")].lastTransitionTime', "date"],
  [".metadata.creationTimestamp", "date"],
  [".metadata.labels.app\\.kubernetes\\.io/name", "string"],
])("a column at %s has the type %s", ([jsonPath = "", type]) => {
  expect(versionOf({ spec, status, columns: [{ name: "A", jsonPath }] }).additionalPrinterColumns).toEqual([
    { name: "A", jsonPath, type },
  ]);
});

test("a column with a type may have any path", () => {
  const columns = [{ name: "A", jsonPath: "..other[*]", type: "string" }] as const;
  expect(versionOf({ spec, columns }).additionalPrinterColumns).toEqual(columns);
});

test("a zod/mini schema gives the same CRD as its Zod 4 twin", () => {
  const classic = z.object({
    name: z.string().min(1).regex(/^a/i).describe("The name."),
    size: z.int32().gte(1).default(1),
    tier: z.enum(["a", "b"]).nullable().optional().check(k8s.immutable()),
    ports: z
      .array(z.strictObject({ name: z.hostname() }))
      .max(9)
      .check(k8s.listMap("name")),
    source: z.discriminatedUnion("t", [z.object({ t: z.literal("a"), url: z.url() }), z.object({ t: z.literal("b") })]),
    rest: z.record(z.string(), z.json()),
    memory: k8s.quantity().optional(),
    even: z.number().refine(Boolean).check(k8s.controllerOnly()),
  });
  const twin = mini.object({
    name: mini.string().check(mini.minLength(1), mini.regex(/^a/i), mini.describe("The name.")),
    size: mini._default(mini.int32().check(mini.gte(1)), 1),
    tier: mini.optional(mini.nullable(mini.enum(["a", "b"]))).check(k8s.immutable()),
    ports: mini.array(mini.strictObject({ name: mini.hostname() })).check(mini.maxLength(9), k8s.listMap("name")),
    source: mini.discriminatedUnion("t", [
      mini.object({ t: mini.literal("a"), url: mini.url() }),
      mini.object({ t: mini.literal("b") }),
    ]),
    rest: mini.record(mini.string(), mini.json()),
    memory: mini.optional(k8s.quantity()),
    even: mini.number().check(mini.refine(Boolean), k8s.controllerOnly()),
  });
  expect(JSON.stringify(specOf(twin))).toBe(JSON.stringify(specOf(classic)));
});
