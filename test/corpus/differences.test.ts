import { expect, test } from "vitest";
import { schemaDifferences } from "./differences.js";

const root = (field: object): object => ({ type: "object", properties: { spec: { type: "array", items: field } } });
const int = { type: "integer" };

test.each([
  ["a description", { ...int, description: "d" }],
  ["a bound", { ...int, maximum: 2 ** 31 - 1 }],
  ["a format", { ...int, format: "int64" }],
  ["a default", { ...int, default: 0 }],
  ["a rule", { ...int, "x-kubernetes-validations": [{ rule: "true" }] }],
  ["an anyOf", { ...int, anyOf: [int, { type: "string" }] }],
])("the corpus check sees %s that is lost or gained", (_, field) => {
  expect(schemaDifferences(root(field), root(int))).toEqual([expect.stringMatching(/spec\.items\..* is absent/)]);
  expect(schemaDifferences(root(int), root(field))).toEqual([expect.stringMatching(/spec\.items\..* was absent/)]);
});

test("the corpus check lets equivalent spellings pass", () => {
  const respelt = { ...int, enum: [2, 1], minimum: Number.MIN_SAFE_INTEGER };
  expect(schemaDifferences(root({ ...int, enum: [1, 2] }), root(respelt))).toEqual([]);
});
