import { describe, expect, test } from "vitest";
import { z } from "zod";
import * as mini from "zod/mini";
import * as v3 from "zod/v3";
import { setCondition } from "../../schema/conditions.js";
import type { Schema } from "../../schema/definition.js";
import { encodeStatus } from "../../schema/encode-status.js";
import { k8s } from "../../schema/k8s.js";
import { kinds } from "../../schema/kinds.js";
import { SchemaError } from "../../schema/problem.js";
import { widget } from "./widget.js";

type Fields = Record<string, unknown>;
const encoded = (status: Schema, value: unknown, over?: Fields): Fields =>
  encodeStatus(widget({ status }), value, over);

function refusals(status: Schema, value: unknown, over?: Fields): string[] {
  try {
    encoded(status, value, over);
    return [];
  } catch (error) {
    if (!(error instanceof SchemaError)) throw error;
    return error.problems.map(({ path, message }) => `${path}: ${message}`);
  }
}
const refusedPaths = (...args: Parameters<typeof refusals>): string[] =>
  refusals(...args).map((text) => text.slice(0, text.indexOf(": ")));

const time = z.codec(z.iso.datetime(), z.date(), {
  decode: (text) => new Date(text),
  encode: (date) => date.toISOString(),
});
const DATE = new Date(0);
const TEXT = DATE.toISOString();

describe("an item with a codec and a default", () => {
  const item = z.object({ at: time, count: z.int().default(0) });
  const tagged = z.discriminatedUnion("t", [
    z.object({ t: z.literal("a"), at: z.int() }),
    item.extend({ t: z.literal("b") }),
  ]);

  describe.each<[string, Schema, (item: Fields) => unknown, string]>([
    ["an object", item, (value) => value, "x"],
    ["wrappers", z.lazy(() => item.readonly().nullable().optional()), (value) => value, "x"],
    ["an array", z.array(item), (value) => [value], "x[0]"],
    ["a tuple", z.tuple([z.string()], item), (value) => ["a", value], "x[1]"],
    ["a record", z.record(z.string(), item), (value) => ({ "a.b": value }), 'x["a.b"]'],
    ["a catchall", z.object({}).catchall(item), (value) => ({ k: value }), "x.k"],
    ["a union", z.union([z.string(), z.object({ other: z.int().optional() }), item]), (value) => value, "x"],
    ["a tagged union", tagged, (value) => ({ t: "b", ...value }), "x"],
    ["an intersection", z.intersection(z.object({ n: z.int() }), item), (value) => ({ n: 1, ...value }), "x"],
    [
      "zod/mini",
      mini.array(mini.object({ at: time, count: mini._default(mini.int(), 0) })),
      (value) => [value],
      "x[0]",
    ],
  ])("in %s", (_name, schema, place, path) => {
    const status = z.object({ x: schema as z.ZodType });

    test("is encoded, and its default stays out", () => {
      expect(encoded(status, { x: place({ at: DATE, count: undefined }) })).toStrictEqual({ x: place({ at: TEXT }) });
    });

    test("has an unknown key named", () => {
      expect(refusedPaths(status, { x: place({ at: DATE, cuont: 1 }) })).toEqual([`status.${path}.cuont`]);
    });
  });
});

test("a zod/v3 status is checked alike", () => {
  const item = v3.discriminatedUnion("t", [v3.object({ t: v3.literal("a"), n: v3.number().default(1) })]);
  const status = v3.object({ list: v3.array(item), open: v3.object({}).passthrough().optional() });
  const value = { list: [{ t: "a" }], open: { any: 1 } };
  expect(encoded(status, value)).toStrictEqual(value);
  expect(refusedPaths(status, { list: [{ t: "a", m: 1, n: "1" }] })).toEqual(["status.list[0].m", "status.list[0].n"]);
});

test("keys that the schema keeps are kept, without undefined values", () => {
  const status = z.looseObject({ raw: z.unknown(), json: z.json() });
  const value = { raw: { a: 1, b: undefined }, json: { c: [{ d: undefined }] }, more: null, less: undefined };
  expect(encoded(status, value)).toStrictEqual({ raw: { a: 1 }, json: { c: [{}] }, more: null });
});

test("the error lists every field, each once", () => {
  const status = z.strictObject({ ready: z.int(), phase: z.enum(["Up"]), at: time });
  expect(() => encoded(status, { redy: 1 })).toThrow("The status of Widget is not valid (4 problems)");
  expect(refusedPaths(status, { redy: 1, ready: Number.NaN, phase: "Down", at: TEXT, toString: 1 }).sort()).toEqual(
    ["at", "phase", "ready", "redy", "toString"].map((key) => `status.${key}`),
  );
});

test("a key of another variant is unknown, and a wrong tag is blamed on the tag", () => {
  const status = z.discriminatedUnion("t", [
    z.object({ t: z.literal("a"), a: z.int() }),
    z.object({ t: z.literal("b") }),
  ]);
  expect(refusedPaths(status, { t: "b", a: 1 })).toEqual(["status.a"]);
  expect(refusedPaths(status, { t: "c" })).toEqual(["status.t"]);
});

test("null is taken only where the schema is nullable", () => {
  const status = z.object({ a: z.string().optional(), b: time.nullable(), c: z.int().default(1) });
  expect(encoded(status, { b: null })).toEqual({ b: null });
  expect(refusedPaths(status, { a: null, b: null, c: null })).toEqual(["status.a", "status.c"]);
});

test.each([
  [Number.NaN, "status.raw.v: is NaN"],
  [DATE, "status.raw.v: is a Date"],
  [new URL("https://example.com"), "status.raw.v: is an instance of URL"],
  [[undefined], "status.raw.v[0]: is undefined"],
  [() => 1, "status.raw.v: is a function"],
])("%s is refused, as JSON would change it", (v, message) => {
  expect(refusals(z.object({ raw: z.unknown() }), { raw: { v } })).toEqual([expect.stringContaining(message)]);
});

test("a status that contains itself is refused", () => {
  const loop: Fields = {};
  Object.assign(loop, { a: loop, b: loop });
  expect(refusedPaths(z.object({ json: z.json() }), { json: loop })).toEqual(["status.json.a", "status.json.b"]);
});

test.each([null, undefined, "Ready", []])("%j is no status", (value) => {
  expect(refusedPaths(z.object({}).optional(), value)).toEqual(["status"]);
});

test("a codec's function gets a whole value, with the codecs inside it encoded", () => {
  const packed = z.codec(z.string(), z.object({ at: time, n: z.int().default(7) }), {
    decode: (text) => JSON.parse(text),
    encode: (value) => JSON.stringify(value),
  });
  expect(encoded(z.object({ packed }), { packed: { at: DATE } })).toEqual({ packed: `{"at":"${TEXT}","n":7}` });
});

test("a quantity may be a string or a whole number", () => {
  const status = z.object({ used: z.array(k8s.quantity()) });
  expect(encoded(status, { used: ["1Gi", 2] })).toEqual({ used: ["1Gi", "2"] });
  expect(refusedPaths(status, { used: ["lots", true] }).sort()).toEqual(["status.used[0]", "status.used[1]"]);
});

test("what setCondition gives fits k8s.conditions(), however long the message", () => {
  const conditions = setCondition([], {
    type: "Ready",
    status: "False",
    reason: "Failed",
    message: "x".repeat(40_000),
  });
  expect(encoded(z.object({ conditions: k8s.conditions() }), { conditions })).toEqual({ conditions });
});

test("the k8s schemas that keep unknown keys keep them in a status", () => {
  const status = z.object({ raw: k8s.raw(), embedded: k8s.embedded(), port: k8s.intOrString() });
  const value = { raw: { a: { b: 1 } }, embedded: { apiVersion: "v1", kind: "Pod", spec: { c: 1 } }, port: 80 };
  expect(encoded(status, value)).toEqual(value);
});

test("a pipe is checked on both sides, and encoded through each", () => {
  const status = z.object({ on: z.string().pipe(z.stringbool()), name: z.string().pipe(z.string().min(2)) });
  expect(encoded(status, { on: true, name: "ab" })).toEqual({ on: "true", name: "ab" });
  expect(refusedPaths(status, { on: true, name: "a" })).toEqual(["status.name"]);
});

test.each<[string, (value: string, payload: z.core.ParsePayload) => string | Promise<string>]>([
  ["threw SyntaxError", (value) => JSON.parse(value)],
  ["async", (value) => Promise.reject(value)],
  ["no way back", (input, { issues }) => String(issues.push({ code: "custom", input, message: "no way back" }))],
])("a codec that fails is reported: %s", (message, encode) => {
  const status = z.object({ a: z.codec(z.string(), z.string(), { decode: String, encode }) });
  expect(refusals(status, { a: "x" })).toEqual([expect.stringMatching(`^status.a: .*${message}`)]);
});

test("a resource without a status says so, and a built-in kind's is only made JSON", () => {
  expect(() => encodeStatus(widget({}), {})).toThrow("Give defineResource a status schema");
  expect(encodeStatus(kinds.Pod, { phase: "Running", podIP: undefined })).toStrictEqual({ phase: "Running" });
});

describe("laid over an earlier status", () => {
  const status = z.object({ id: z.string(), at: time, nested: z.record(z.string(), z.int()).optional() });
  const over = { id: "a", at: TEXT, nested: { a: 1 } };

  test("the given fields replace the old ones whole, and the rest stay as on the wire", () => {
    expect(encoded(status, { nested: { b: 2 }, id: undefined }, over)).toEqual({ ...over, nested: { b: 2 } });
    expect(encoded(z.looseObject({}), { a: 1 }, { b: 2 })).toEqual({ a: 1, b: 2 });
    expect(encoded(z.unknown(), { a: 1 }, { b: 2 })).toEqual({ a: 1, b: 2 });
  });

  test("the whole must fit", () => {
    expect(refusedPaths(status, { at: DATE, di: "b" }, {})).toEqual(["status.di", "status.id"]);
  });

  test("the earlier tag chooses the variant, and a new tag drops the old variant's fields", () => {
    const union = z.discriminatedUnion("t", [
      z.object({ t: z.literal("a"), at: time }),
      z.object({ t: z.literal("b") }),
    ]);
    expect(encoded(union, { at: DATE }, { t: "a" })).toEqual({ t: "a", at: TEXT });
    expect(encoded(union, { t: "b" }, { t: "a", at: TEXT })).toEqual({ t: "b" });
  });
});
