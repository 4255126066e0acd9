import { expect, test } from "vitest";
import { z } from "zod";
import { z as z3 } from "zod/v3";
import { problemsOf } from "../../../schema/crd.js";
import { k8s } from "../../../schema/k8s.js";
import { fieldOf, problemsIn, widget } from "./widget.js";

const problem = (path: string, words: string) => ({ path, message: expect.stringContaining(words) });
const nested = (depth: number) =>
  Array.from({ length: depth }).reduce((a: z.ZodType) => z.object({ a: a.optional() }), z.int());
const variants = (a: z.ZodType, b: z.ZodType) =>
  z.discriminatedUnion("t", [z.object({ t: z.literal("a"), x: a }), z.object({ t: z.literal("b"), x: b })]);

test("each problem has its path, and one does not hide another", () => {
  const schema = z.object({
    when: z.date(),
    ports: z.array(z.object({ "a.b": z.bigint() })),
    env: z.record(z.string(), z.int().refine(Boolean)),
  });
  expect(problemsIn(schema).map(({ path }) => path)).toEqual(["spec.v.when", 'spec.v.ports[]["a.b"]', "spec.v.env.*"]);
});

test("a cycle is reported where it closes", () => {
  const Tree = z.object({
    get children() {
      return z.array(Tree);
    },
  });
  const List: z.ZodType = z.lazy(() => z.object({ next: List.optional() }));
  expect(problemsIn(Tree)).toEqual([problem("spec.v.children[]", "recursive (this is spec.v again)")]);
  expect(problemsIn(List)).toEqual([problem("spec.v.next", "recursive")]);
});

test("a schema used twice is no cycle", () => {
  const Shared = z.object({ a: z.json().describe("Anything.") });
  expect(problemsIn(z.object({ x: Shared, y: Shared }))).toEqual([]);
});

test("nesting is allowed up to the limit, and is one error past it", () => {
  const endless = (): z.ZodType => z.lazy(() => z.object({ a: endless(), b: endless() }));
  const wrapped = Array.from({ length: 20_000 }).reduce((inner: z.ZodType) => z.nullable(inner), z.int());
  expect(problemsOf(widget({ spec: nested(100) }))).toEqual([]);
  for (const spec of [nested(101), nested(20_000), nested(20_000).prefault({}), endless(), wrapped]) {
    expect(problemsOf(widget({ spec }))).toEqual([
      { path: expect.stringMatching(/^spec/), message: expect.stringContaining("100 levels") },
    ]);
  }
});

test("a schema that doubles at each level is an error and not a hang", () => {
  const doubling = Array.from({ length: 40 }).reduce((a: z.ZodType) => z.object({ a, b: a }), z.boolean());
  expect(problemsIn(doubling)).toEqual([
    { path: expect.any(String), message: expect.stringContaining("250000 parts") },
  ]);
});

test("a type, a check or a format from a later Zod is refused by name", () => {
  const type = z.string().clone(JSON.parse('{ "type": "decimal" }'));
  const check = z.string().check(new z.core.$ZodCheck({ check: "prime" }));
  const format = z
    .string()
    .check(new z.core.$ZodCheckStringFormat({ check: "string_format", format: "isbn", pattern: /\d/ }));
  expect([type, check, format].flatMap(problemsIn)).toEqual(
    ['"decimal"', '"prime"', '"isbn"'].map((name) => problem("spec.v", name)),
  );
});

test("each schema that this Zod makes without arguments is translated or has a refusal of its own", () => {
  const schemas = [...Object.entries(z), ...Object.entries(z.iso)].flatMap(([name, make]) => {
    try {
      const made =
        /^[a-z]/.test(name) && !/Async$/.test(name) && typeof make === "function" && Reflect.apply(make, undefined, []);
      return made instanceof z.ZodType ? [made] : [];
    } catch {
      return [];
    }
  });
  expect(schemas.length).toBeGreaterThan(50);
  expect(schemas.flatMap(problemsIn).filter(({ message }) => message.includes("does not know"))).toEqual([]);
});

test("a transform is fine in a spec, and in a status only a codec is", () => {
  const oneWay = z.object({ a: z.string().transform(Number) });
  const twoWay = z.object({ a: z.codec(z.string(), z.number(), { decode: Number, encode: String }) });
  expect(problemsOf(widget({ spec: oneWay, status: twoWay }))).toEqual([]);
  expect(problemsOf(widget({ status: oneWay }))).toEqual([problem("status.a", "z.codec()")]);
});

test.for<[string, z.ZodType, string, string]>([
  ["a default from the clock", z.string().default(() => new Date().toISOString()), "", "changes on each call"],
  [
    "a default from the clock in seconds",
    z.int().default(() => Math.floor(Date.now() / 1000)),
    "",
    "changes on each call",
  ],
  ["a default after a transform", z.string().transform(Number).default(1), "", ".prefault()"],
  ["a default that is not JSON", z.unknown().default(new Date(0)), "", "not JSON"],
  ["a default that fails the next schema of a pipe", z.string().default("").pipe(z.string().min(1)), "", "piped into"],
  [
    "a default that repeats a list-map key",
    z
      .array(z.object({ a: z.int() }))
      .check(k8s.listMap("a"))
      .default([{ a: 1 }, { a: 1 }]),
    "",
    "same a",
  ],
  ["a refinement on a record's key", z.record(z.string().refine(Boolean), z.int()), "", "k8s.controllerOnly()"],
  [
    "a refinement on a codec's decoded side",
    z.codec(z.string(), z.number().refine(Boolean), { decode: Number, encode: String }),
    "",
    "changed value",
  ],
  [
    "a refinement below a controllerOnly",
    z.object({ a: z.int().refine(Boolean) }).check(k8s.controllerOnly()),
    ".a",
    "k8s.rule()",
  ],
  ["a refinement on one of the k8s schemas", k8s.time().refine(Boolean), "", "k8s.rule()"],
  [
    "a rule after a transform",
    z
      .string()
      .transform(Number)
      .pipe(z.number().check(k8s.rule("self > 0"))),
    "",
    "changed value",
  ],
  ["a refinement beside a rule", z.int().refine(Boolean).check(k8s.rule("self != 0")), "", "says the same"],
  ["a k8s check on a record's key", z.record(z.string().check(k8s.rule("true")), z.int()), "", "on the record"],
  ["a protocol that is anchored in halves", z.url({ protocol: /^a|b$/ }), "", "URL parser"],
  ["a refinement on z.json()", z.json().refine(Boolean), "", "k8s.rule()"],
  ["a field that only one variant lets be null", variants(z.int(), z.int().nullable()), ".x", "null"],
  [
    "a field that only one variant has a rule on",
    variants(z.int(), z.int().check(k8s.rule("self > 0"))),
    ".x",
    "k8s checks",
  ],
  ["an intersection of two types", z.string().and(z.int()), "", "no value is both"],
  ["a step of 0", z.number().multipleOf(0), "", "other than 0"],
  ["a negative length", z.string().max(-1), "", "no value has this length"],
  [
    "a list-map key that is no field",
    z.array(z.object({ a: z.int() })).check(k8s.listMap("b")),
    "[].b",
    "Use one of: a",
  ],
  [
    "a list-map key that is an object",
    z.array(z.object({ a: z.object({}) })).check(k8s.listMap("a")),
    "[].a",
    "must be a string",
  ],
  [
    "a list-map key that is nullable",
    z.array(z.object({ a: z.int().nullable() })).check(k8s.listMap("a")),
    "[].a",
    "nullable",
  ],
  ["a list-map of scalars", z.array(z.int()).check(k8s.listMap("a")), "", "k8s.listSet()"],
  ["a set that is no list", z.string().check(k8s.listSet()), "", "for arrays"],
  ["entries on a list", z.array(z.int()).check(k8s.entries({ max: 1 })), "", ".max()"],
  ["a rule on a value without a type", z.json().check(k8s.rule("true")), "", "Give them a type"],
  ["an empty rule", z.int().check(k8s.rule(" ")), "", "needs a CEL expression"],
  ["a message of two lines", z.int().check(k8s.rule("true", { message: "a\nb" })), "", "one line"],
  ["a fieldPath that leads nowhere", z.object({}).check(k8s.rule("true", { fieldPath: ".a" })), "", "names no field"],
  [
    "optionalOldSelf without oldSelf",
    z.string().check(k8s.rule("self != 'oldSelf'", { optionalOldSelf: true })),
    "",
    "Remove it",
  ],
  ["an overlay that a CRD cannot have", z.array(z.int()).check(k8s.openapi({ uniqueItems: true })), "", "uniqueItems"],
  ["an overlay that gives no type", z.custom().check(k8s.openapi({ title: "A" })), "", "has no type"],
  ["a Zod 3 schema inside a Zod 4 one", z.array(Object(z3.string())), "[]", "one version"],
])("refuses %s", ([, schema, below, words]) => {
  expect(problemsIn(schema)).toEqual([problem(`spec.v${below}`, words)]);
});

test.for<[string, z.ZodType]>([
  ["after the refinement", z.string().max(9).refine(Boolean).check(k8s.controllerOnly())],
  ["before it", z.string().check(k8s.controllerOnly()).max(9).optional().refine(Boolean)],
  ["on a wrapper", z.string().max(9).refine(Boolean).optional().check(k8s.controllerOnly())],
  ["on a lookahead", z.string().max(9).regex(/(?=a)/).check(k8s.controllerOnly())],
  ["on a check after a rewrite", z.string().max(9).trim().min(1).check(k8s.controllerOnly())],
  ["after a transform", z.string().max(9).transform(Number).pipe(z.number().min(1).check(k8s.controllerOnly()))],
  ["on a pipe", z.string().max(9).pipe(z.string().refine(Boolean)).check(k8s.controllerOnly())],
])("k8s.controllerOnly() %s keeps the checks that the server can run", ([, schema]) => {
  expect(fieldOf(schema)).toEqual({ type: "string", maxLength: 9 });
});

test.for<[string, z3.ZodTypeAny, string]>([
  ["a refinement", z3.string().refine(Boolean), "k8s.rule()"],
  ["a lookahead", z3.string().regex(/(?=a)/), "lookahead"],
  ["a check after trim", z3.string().trim().min(1), "changed value"],
  ["a date", z3.date(), "JSON has no Date"],
  ["a preprocess", z3.preprocess(Number, z3.number()), "z.preprocess()"],
  ["a coercion", z3.coerce.number(), "z.coerce"],
  ["a failing default", z3.number().min(1).default(0), "fails its own schema"],
  ["a k8s schema", Object(k8s.time()), "need Zod 4"],
])("refuses %s in Zod 3", ([, v, words]) => {
  expect(problemsOf(widget({ spec: z3.object({ v }) }))).toEqual([problem("spec.v", words)]);
});

test("refuses a cycle in Zod 3", () => {
  const spec: z3.ZodTypeAny = z3.lazy(() => z3.object({ next: spec.optional() }));
  expect(problemsOf(widget({ spec }))).toEqual([problem("spec.next", "recursive")]);
});
