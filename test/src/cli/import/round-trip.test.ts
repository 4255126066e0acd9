import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { crd } from "../../../../schema/crd.js";
import { parseCrd } from "../../../../src/cli/crds/parse-crd.js";
import { writeModule } from "../../../../src/cli/import/write-module.js";
import { schemaDifferences } from "../../../corpus/differences.js";
import { typeErrors } from "../../../corpus/type-errors.js";
import { scratch } from "../command-line.js";
import { crdWithFields } from "../sample-crd.js";

type Choices = Record<string, fc.Arbitrary<unknown>>;

const of = fc.constantFrom;
const yes = fc.constant(true);
const size = of(0, 1, 5);
const bound = of(0, -1, 7, 0.5, 2 ** 31 - 1, -(2 ** 31), Number.MAX_SAFE_INTEGER, 2 ** 63);
const anywhere: Choices = {
  description: of("One.", "Two\nlines."),
  title: of("T"),
  nullable: yes,
  allOf: of([{ enum: ["a"] }], [{ minLength: 1 }, { maximum: 3 }]),
  oneOf: of([{ maxLength: 1 }, { minLength: 3 }]),
  not: of({ enum: ["z"] }),
  "x-kubernetes-preserve-unknown-fields": yes,
};
const numeric: Choices = {
  minimum: bound,
  maximum: bound,
  exclusiveMinimum: yes,
  exclusiveMaximum: yes,
  multipleOf: of(1, 2, 0.5),
  format: of("int32", "int64", "double"),
  enum: of([1], [1, 2], [0.5, null]),
  default: of(0, 1),
};
const textual: Choices = {
  minLength: size,
  maxLength: size,
  pattern: of("^a", "(?i)a", "^[^/]+$", "\\d|."),
  format: of("date-time", "byte", "duration", "uri"),
  enum: of(["a"], ["a", "b"], ["a", null]),
  default: of("", "a"),
  "x-kubernetes-validations": of([{ rule: "true" }]),
};

/** The fixed keywords, with a few of the others. */
function node(fixed: Choices, others: Choices): fc.Arbitrary<object> {
  return fc
    .subarray(Object.entries({ ...anywhere, ...others }), { maxLength: 4 })
    .chain((chosen) => fc.record({ ...Object.fromEntries(chosen), ...fixed }));
}

function schemas(depth: number): fc.Arbitrary<object> {
  const leaves = [
    node({ type: of("string") }, textual),
    node({ type: of("integer", "number") }, numeric),
    node({ type: of("boolean") }, { enum: of([true], [true, false]), default: of(false) }),
    node({ "x-kubernetes-int-or-string": yes }, { ...numeric, ...textual }),
    node({ "x-kubernetes-preserve-unknown-fields": yes }, { ...numeric, default: of({ a: 1 }, "a") }),
  ];
  if (depth === 0) return fc.oneof(...leaves);
  const inner = schemas(depth - 1);
  const object: Choices = {
    required: of(["a"], ["b", "a"], ["z"]),
    default: of({}),
    minProperties: size,
    "x-kubernetes-map-type": of("atomic", "granular"),
  };
  const properties = fc.record({ a: inner, b: inner, valueOf: inner }, { requiredKeys: ["a"] });
  return fc.oneof(
    ...leaves,
    node(
      { type: of("array"), items: inner },
      { minItems: size, default: of([]), "x-kubernetes-list-type": of("atomic") },
    ),
    node({ type: of("object"), additionalProperties: fc.oneof(inner, fc.boolean()) }, object),
    node({ type: of("object"), properties }, { ...object, "x-kubernetes-embedded-resource": yes }),
  );
}

test("any mix of keywords gives a module that type-checks, and whose CRD has the same schema", async () => {
  const fields = fc.sample(schemas(2), { seed: 7, numRuns: 600 }).map((schema, index) => [`f${index}`, schema]);
  const original = parseCrd(crdWithFields(Object.fromEntries(fields))).crd;
  const { source } = writeModule([original]);
  const file = join(scratch({ "module.ts": source, "package.json": '{ "type": "module" }' }), "module.ts");
  const { Widget } = await import(file);
  const [before, after] = [original, crd(Widget)].map(({ spec }) => spec.versions[0]?.schema.openAPIV3Schema);
  expect(schemaDifferences(before, after)).toEqual([]);
  expect(typeErrors([file])).toEqual([]);
});
