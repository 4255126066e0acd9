import { afterAll, beforeAll, expect, test } from "vitest";
import { z } from "zod";
import { crd } from "../../../schema/crd.js";
import { k8s } from "../../../schema/k8s.js";
import { problemsIn, widget } from "../../schema/translate/widget.js";
import { create, install, uninstall } from "./judge.js";

const text = z.string();
const cases: [name: string, schema: z.ZodType, good: unknown, onlyZodRefuses: unknown, bothRefuse: unknown][] = [
  ["a tuple of several types", z.tuple([text, z.number()]), ["a", 1.5], [1.5, "a"], ["a", true]],
  [
    "a tuple of objects",
    z.tuple([z.object({ a: text }), z.object({ b: text })]),
    [{ a: "" }, { b: "" }],
    [{}, {}],
    [1, 2],
  ],
  ["a tuple with one nullable position", z.tuple([text, text.nullable()]), ["a", null], [null, "a"], ["a"]],
  ["a tuple with a rest of another type", z.tuple([text], z.int()), ["a", 1], ["a", "b"], [1]],
  ["checked keys over any value", z.record(text.min(2), z.json()), { ab: { c: null } }, { a: 1 }, []],
  ["keys that are numbers", z.record(z.number(), text), {}, { a: "" }, { 1: 1 }],
  ["fields beside a catchall", z.object({ a: text }).catchall(z.int()), { a: "", b: 1 }, { a: "", b: "" }, { b: 1 }],
];
const rows = cases.map(([name, schema, good, onlyZodRefuses, bothRefuse], index) => {
  return { name, key: `v${index}`, schema, good, onlyZodRefuses, bothRefuse };
});
const spec = z.object(
  Object.fromEntries(rows.map(({ key, schema }) => [key, schema.check(k8s.controllerOnly()).optional()])),
);
const manifest = crd(widget({ group: "controller-only.test", spec }));

beforeAll(() => install(manifest));
afterAll(() => uninstall(manifest));

test.for(rows)("$name is refused, and k8s.controllerOnly() leaves it to decoding", async (row) => {
  const { key, schema, good, onlyZodRefuses, bothRefuse } = row;
  expect(problemsIn(schema)).toEqual([{ path: "spec.v", message: expect.stringContaining("k8s.controllerOnly()") }]);

  const specs = [good, onlyZodRefuses, bothRefuse].map((value) => ({ [key]: value }));
  const answers = await Promise.all(specs.map((given) => create(manifest, { spec: given })));
  expect(specs.map((given) => spec.safeParse(given).success)).toEqual([true, false, false]);
  expect(answers.map(({ ok }) => ok)).toEqual([true, true, false]);
  expect(answers[0]?.body.spec).toEqual(specs[0]);
});
