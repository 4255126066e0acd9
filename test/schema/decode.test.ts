import { setImmediate } from "node:timers/promises";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import * as mini from "zod/mini";
import * as v3 from "zod/v3";
import { decodeObject } from "../../schema/decode.js";
import type { Schema } from "../../schema/definition.js";
import { kinds } from "../../schema/kinds.js";
import type { Problem } from "../../schema/problem.js";
import { stored, widget } from "./widget.js";

function specOf<T>(schema: Schema, spec: unknown): T {
  const result = decodeObject(widget({ spec: schema }), stored({ spec }));
  if (!result.ok) throw new Error(JSON.stringify(result.problems));
  return Reflect.get(result.object, "spec");
}

function problemsOf(schema: Schema, spec: unknown): Problem[] {
  const result = decodeObject(widget({ spec: schema }), stored({ spec }));
  return result.ok ? [] : result.problems;
}

const port = (flavour: typeof z | typeof mini | typeof v3): Schema => {
  const { object, array, string, enum: oneOf, union, number, optional } = flavour as typeof z;
  const item = object({
    name: string(),
    mode: optional(oneOf(["a", "b"])),
    to: optional(union([number(), object({})])),
  });
  return object({ ports: array(item) });
};

describe.each([
  ["Zod 4", port(z)],
  ["zod/mini", port(mini)],
  ["zod/v3", port(v3)],
])("%s", (_name, schema) => {
  test("a spec that fits is decoded, without its unknown keys", () => {
    expect(specOf(schema, { ports: [{ name: "a", extra: 1 }] })).toEqual({ ports: [{ name: "a" }] });
  });

  test("every problem has its path, and none has the value", () => {
    const problems = problemsOf(schema, { ports: [{ name: 31337, mode: "s3cret", to: "s3cret" }] });
    expect(problems).toEqual([
      { path: "spec.ports[0].name", message: expect.stringMatching(/expected string/i) },
      { path: "spec.ports[0].mode", message: expect.stringMatching(/a.*b/) },
      { path: "spec.ports[0].to", message: expect.stringMatching(/no variant.*expected number.*expected object/i) },
    ]);
    expect(JSON.stringify(problems)).not.toMatch(/s3cret|31337/);
  });

  test("a missing spec is a problem", () => {
    expect(problemsOf(schema, undefined)).toMatchObject([{ path: "spec" }]);
  });
});

test("messages are in English when no locale is loaded, as with zod/mini alone", () => {
  const { localeError } = z.config();
  z.config({ localeError: undefined });
  onTestFinished(() => void z.config({ localeError }));
  expect(problemsOf(mini.string(), 1)[0]?.message).toContain("expected string");
});

test("an optional spec stays out, and one with a default is filled in", () => {
  const spec = z.object({ size: z.int().default(1) });
  expect(decodeObject(widget({ spec: spec.optional() }), stored({}))).toStrictEqual({ ok: true, object: stored({}) });
  expect(specOf(spec.prefault({}), undefined)).toEqual({ size: 1 });
});

test("spec, fields and status are each decoded", () => {
  const resource = widget({ spec: z.stringbool(), fields: { data: z.int().default(3) }, status: z.stringbool() });
  expect(decodeObject(resource, stored({ spec: "yes", status: "no" }))).toEqual({
    ok: true,
    object: stored({ spec: true, data: 3, status: false }),
  });
  expect(decodeObject(resource, stored({ data: "" }))).toMatchObject({
    problems: [{ path: "spec" }, { path: "data" }],
  });
});

test("a status that does not decode is absent, and one that is absent is no problem", () => {
  const resource = widget({ status: z.object({ ready: z.int() }) });
  expect(decodeObject(resource, stored({ status: { ready: "1" } }))).toStrictEqual({
    ok: true,
    object: stored({}),
    statusProblems: [{ path: "status.ready", message: expect.any(String) }],
  });
  expect(decodeObject(resource, stored({}))).toStrictEqual({ ok: true, object: stored({}) });
});

test("a kind without schemas passes through", () => {
  const wire = stored({ data: { a: "b" } });
  expect(decodeObject(kinds.ConfigMap, wire)).toEqual({ ok: true, object: wire });
});

test.each([
  ["Zod 4", z.object({ a: z.object({ list: z.array(z.int()) }).default({ list: [1] }) })],
  ["zod/mini", mini.object({ a: mini.prefault(mini.object({ list: mini.unknown() }), { list: [1] }) })],
  ["zod/v3", v3.object({ a: v3.record(v3.unknown()).default({ list: [1] }) })],
])("%s: a change to a decoded default does not reach the next object", (_name, schema) => {
  specOf<{ a: { list: number[] } }>(schema, {}).a.list.push(2);
  expect(specOf(schema, {})).toEqual({ a: { list: [1] } });
});

const fail = (text: string): never => {
  throw new SyntaxError(text);
};

test.each([
  ["a transform", z.object({ list: z.array(z.string().transform(fail)) })],
  ["a refinement", mini.object({ list: mini.array(mini.string().check(mini.refine(fail))) })],
  ["a zod/v3 transform", v3.object({ list: v3.array(v3.string().transform(fail)) })],
])("%s that throws is a problem at its path, without the error's text", (_name, schema) => {
  const problems = problemsOf(schema, { list: ["s3cret"] });
  expect(problems).toEqual([{ path: "spec.list[0]", message: expect.stringContaining("threw SyntaxError") }]);
  expect(problems[0]?.message).not.toContain("s3cret");
});

const reject = async (text: string): Promise<never> => fail(text);

test.each([
  ["refinement", z.object({ a: z.string().refine(reject) })],
  ["superRefine", z.object({ a: z.string().superRefine(reject) })],
  ["transform", z.object({ a: z.string().transform(reject) })],
  ["codec", z.object({ a: z.codec(z.string(), z.string(), { decode: reject, encode: String }) })],
  ["zod/mini transform", mini.object({ a: mini.pipe(mini.string(), mini.transform(reject)) })],
  ["zod/v3 refinement", v3.object({ a: v3.string().refine(async () => true) })],
])("an async %s is a problem, and leaves no rejection unhandled", async (_name, schema) => {
  const unhandled = vi.fn();
  process.on("unhandledRejection", unhandled);
  onTestFinished(() => void process.off("unhandledRejection", unhandled));
  expect(problemsOf(schema, { a: "x" })).toEqual([{ path: "spec.a", message: expect.stringContaining("async") }]);
  await setImmediate();
  expect(unhandled).not.toHaveBeenCalled();
});

test("synchronous transforms and refinements run, and a refinement's own message is kept", () => {
  const even = mini.pipe(mini.string(), mini.transform(Number)).check(mini.refine((n) => n % 2 === 0, "must be even"));
  expect(specOf(mini.object({ even }), { even: "2" })).toEqual({ even: 2 });
  expect(problemsOf(mini.object({ even }), { even: "3" })).toEqual([{ path: "spec.even", message: "must be even" }]);
});

test.each([z, v3])("an absent field is absent, though every object inherits one of its name (%#)", (flavour) => {
  const item = flavour.object({ constructor: flavour.string().optional(), toString: flavour.string().default("a") });
  const spec = specOf(flavour.object({ items: flavour.array(item) }), { items: [{}, { constructor: "b" }] });
  expect(JSON.stringify(spec)).toBe('{"items":[{"toString":"a"},{"constructor":"b","toString":"a"}]}');
});
