import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { z } from "zod";
import { crd } from "../../../schema/crd.js";
import { k8s } from "../../../schema/k8s.js";
import { widget } from "../../schema/translate/widget.js";
import { create, install, pathOf, send, uninstall } from "./judge.js";

const fixed = z.string().max(63).check(k8s.immutable());
const Source = z.discriminatedUnion("type", [
  z.object({ type: z.literal("git"), repo: z.string().min(2), ref: z.string().default("main") }),
  z
    .object({ type: z.literal("oci"), repo: z.string(), "min-size": z.int32() })
    .check(k8s.rule("self.min__dash__size > 0 // of the layer", { message: "min-size must be positive" }))
    .check(k8s.rule("self.min__dash__size >= oldSelf.min__dash__size", { message: "min-size cannot shrink" })),
]);
const manifest = crd(
  widget({
    group: "rules.test",
    spec: z.object({
      raw: k8s.raw().check(k8s.immutable()).optional(),
      note: z.string().optional(),
      class: fixed.default("standard"),
      namespace: fixed.optional(),
      storage: z.object({ "a.b": z.string().nullable().optional().check(k8s.immutable()) }).optional(),
      disks: z
        .array(z.object({ name: z.string(), kind: fixed.optional() }))
        .max(8)
        .check(k8s.listMap("name"))
        .optional(),
      source: Source.optional(),
      range: z
        .object({ min: z.int32(), max: z.int32() })
        .check(
          k8s.rule("self.min <= self.max", {
            messageExpression: "'min is above max'",
            reason: "FieldValueForbidden",
            fieldPath: ".min",
          }),
        )
        .optional(),
      even: z
        .int()
        .refine((n) => n % 2 === 0)
        .check(k8s.controllerOnly())
        .optional(),
      template: z.object({ metadata: k8s.objectMeta() }).optional(),
    }),
    status: z.object({ id: fixed.optional() }),
    rules: [
      { rule: "!has(self.spec.note) || self.spec.note != self.metadata.name", message: "the note repeats the name" },
    ],
  }),
);

beforeAll(() => install(manifest));
afterAll(() => uninstall(manifest));

let count = 0;
async function update(before: object, patch: object, subresource = ""): Promise<string | undefined> {
  const name = `w${count++}`;
  const created = await create(manifest, { spec: before }, name);
  if (!created.ok) throw new Error(created.body.message);
  const answer = await send(
    "PATCH",
    `${pathOf(manifest)}/${name}${subresource}`,
    subresource ? patch : { spec: patch },
  );
  return answer.ok ? undefined : answer.body.message;
}

async function refusal(spec: object): Promise<string | undefined> {
  const answer = await create(manifest, { spec });
  return answer.ok ? undefined : answer.body.message;
}

describe("k8s.immutable()", () => {
  test("lets other fields change", async () => {
    expect(await update({ namespace: "a", storage: { "a.b": "c" } }, { note: "new" })).toBeUndefined();
  });

  test.for([
    ["changing a field with a default", {}, { class: "fast" }, /spec\.class.*is immutable/],
    ["changing an optional field", { namespace: "a" }, { namespace: "b" }, /spec\.namespace.*is immutable/],
    ["changing a key that the schema does not name", { raw: { a: 1 } }, { raw: { a: 2 } }, /spec\.raw.*is immutable/],
    ["adding an optional field", {}, { namespace: "a" }, /spec\.namespace.*cannot be added or removed/],
    [
      "removing an optional field",
      { namespace: "a" },
      { namespace: null },
      /spec\.namespace.*cannot be added or removed/,
    ],
    ["removing it along with its parent", { storage: { "a.b": "c" } }, { storage: null }, /cannot be added or removed/],
    ["adding it along with its parent", {}, { storage: { "a.b": "c" } }, /cannot be added or removed/],
    [
      "adding it to an item of a list-map",
      { disks: [{ name: "a" }] },
      { disks: [{ name: "a", kind: "ssd" }] },
      /disks\[0\]\.kind/,
    ],
  ] as const)("refuses %s", async ([, before, patch, message]) => {
    expect(await update(before, patch)).toMatch(message);
  });

  test("lets the parent come without it, and a new item bring it", async () => {
    expect(await update({}, { storage: {}, disks: [{ name: "a", kind: "ssd" }] })).toBeUndefined();
  });

  test("lets the first status bring it", async () => {
    expect(await update({}, { status: { id: "a" } }, "/status")).toBeUndefined();
  });
});

describe("a discriminated union", () => {
  test.for([
    [
      "a missing field",
      { type: "oci", repo: "a" },
      "spec.source.min-size: Required value: min-size is required when type is oci",
    ],
    [
      "another variant's field",
      { type: "oci", repo: "a", "min-size": 1, ref: "b" },
      "spec.source.ref: Forbidden: ref is only allowed when type is git",
    ],
    [
      "an unknown variant",
      { type: "svn", repo: "a" },
      'spec.source.type: Unsupported value: "svn": supported values: "git", "oci"',
    ],
    [
      "a field that breaks this variant's bound",
      { type: "git", repo: "a" },
      "spec.source.repo in body should be at least 2 chars long",
    ],
    ["a variant's own rule", { type: "oci", repo: "a", "min-size": 0 }, "min-size must be positive"],
  ] as const)("names %s", async ([, source, message]) => {
    expect(await refusal({ source })).toContain(message);
  });

  test("leaves a variant's default to decoding", async () => {
    const { body } = await create(manifest, { spec: { source: { type: "git", repo: "ab" } } });
    expect(body.spec).toEqual({ class: "standard", source: { type: "git", repo: "ab" } });
  });

  test("compares a variant only with an old value of that variant", async () => {
    const oci = { type: "oci", repo: "ab", "min-size": 2 };
    expect(await update({ source: { type: "git", repo: "ab" } }, { source: oci })).toBeUndefined();
    expect(await update({ source: oci }, { source: { "min-size": 1 } })).toContain("min-size cannot shrink");
  });
});

test("a rule's options reach the server", async () => {
  expect(await refusal({ range: { min: 2, max: 1 } })).toContain("spec.range.min: Forbidden: min is above max");
});

test("a root rule sees the name", async () => {
  expect(await refusal({ note: "trial" })).toContain("the note repeats the name");
});

test("the server stores what only the controller checks", async () => {
  expect(await refusal({ even: 1 })).toBeUndefined();
});

test("a template keeps its labels", async () => {
  const template = { metadata: { labels: { app: "a" } } };
  expect((await create(manifest, { spec: { template } })).body.spec).toMatchObject({ template });
});
