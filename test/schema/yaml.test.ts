import fc from "fast-check";
import { expect, test } from "vitest";
import { parseAllDocuments } from "yaml";
import { toYaml } from "../../schema/yaml.js";
import { AWKWARD, awkwardObject } from "./awkward-values.js";

function read(text: string, version: "1.1" | "1.2"): unknown[] {
  return parseAllDocuments(text, { version }).map((document) => document.errors[0] ?? document.toJS());
}

test("the text is sorted, unfolded and quoted only where it must be", () => {
  const long = "word ".repeat(40).trim();
  const spec = { text: "one\ntwo\n", long, enum: ["on", "auto", "1Gi", "1.0"], none: {}, big: 1e21, gone: undefined };
  expect(toYaml({ spec, kind: "A", apiVersion: "v1" }, { kind: "B" })).toBe(`apiVersion: v1
kind: A
spec:
  big: 1.0e+21
  enum:
    - "on"
    - auto
    - 1Gi
    - "1.0"
  long: ${long}
  none: {}
  text: |
    one
    two
---
kind: B
`);
});

test("equal objects give equal text, whatever their keys' order or shared parts", () => {
  const shared = { b: 1, B: 2, a: 3 };
  expect(toYaml({ y: shared, x: shared })).toBe(toYaml({ x: { a: 3, B: 2, b: 1 }, y: { B: 2, a: 3, b: 1 } }));
});

test.each(["1.1", "1.2"] as const)("YAML %s reads back the same objects", (version) => {
  const known = Object.fromEntries([...AWKWARD, "k".repeat(2000)].map((text) => [text, [text, { [text]: text }]]));
  fc.assert(
    fc.property(fc.array(awkwardObject, { maxLength: 3 }), (objects) => {
      expect(read(toYaml(...objects), version)).toEqual(objects);
    }),
    { seed: 1, numRuns: 500, examples: [[[known]]] },
  );
});

test("what JSON cannot express is refused by its path", () => {
  const loop: Record<string, unknown> = {};
  loop.self = loop;
  expect(() => toYaml({ a: [Number.NaN, undefined], b: new Date(), c: new Map(), d: 1n, loop })).toThrow(
    /a\[0\]: is NaN.*a\[1\]: is undefined.*b: is a Date.*c: is an instance of Map.*d: is a bigint.*loop.self: contains/s,
  );
});

test("an array of objects is refused, with the fix", () => {
  expect(() => toYaml([{ kind: "A" }])).toThrow("toYaml(...objects)");
});
