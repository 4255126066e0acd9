import { expect, test } from "vitest";
import { z } from "zod";
import { crd, problemsOf } from "../../../schema/crd.js";
import { k8s } from "../../../schema/k8s.js";
import { widget } from "../../schema/translate/widget.js";
import { objectionTo } from "./judge.js";

const resourceOf = (v: z.ZodType) => widget({ group: "cost.test", spec: z.object({ v }) });
const fits = (v: z.ZodType) => problemsOf(resourceOf(v)).length === 0;
const list = (item: z.ZodType) => (max: number) => z.array(item).max(max);
const map = (value: z.ZodType) => (max: number) => z.record(z.string(), value).check(k8s.entries({ max }));
const variants = (count: number) =>
  z.union(Array.from({ length: count }, (_, n) => z.object({ type: z.literal(`t${n}`), [`f${n}`]: z.int() })));
const fixed = <Schema extends z.ZodType>(schema: Schema) => schema.check(k8s.immutable());

/** Each makes a schema whose rules cost more as the number grows. */
const growing: Record<string, (size: number) => z.ZodType> = {
  "a union in a list": list(variants(2)),
  "a union of many variants in an unbounded list": (count) => z.array(variants(Math.min(count + 1, 200))),
  "a union with long and shared tags": list(
    z.discriminatedUnion("type", [
      z.object({ type: z.enum(["a", "b", "c"]), x: z.int() }),
      z.object({ type: z.literal("é".repeat(40)).optional(), y: z.int() }),
    ]),
  ),
  "a pattern on keys": (max) => z.record(z.hostname(), z.int()).check(k8s.entries({ max })),
  "a pattern on the keys of maps in a list": list(
    z.record(
      z
        .string()
        .regex(/^[a-z]+$/)
        .max(9),
      z.string(),
    ),
  ),
  "URLs as keys": (max) => z.record(z.url(), z.int()).check(k8s.entries({ max })),
  "a union as keys": (max) => z.record(z.ipv4().or(z.enum(["a", "b"])), z.int()).check(k8s.entries({ max })),
  "a tuple of an integer and a number": list(z.tuple([z.int(), z.number()])),
  "a tuple with a union and a URL": list(
    z.tuple([
      z
        .ipv4()
        .max(15)
        .or(z.literal("").check(z.maxLength(0))),
      z.url().max(99),
    ]),
  ),
  "a fractional step": list(z.number().multipleOf(0.1)),
  "a fractional step on integers": list(z.int().multipleOf(1.5)),
  float32: list(z.float32()),
  "a tuple": list(z.tuple([z.string().max(100).regex(/^a+$/), z.string().max(9)])),
  "a tuple of two types": list(z.tuple([z.string().regex(/^a+$/), z.int()])),
  "an immutable string": map(fixed(z.string())),
  "an immutable bounded string": (max) => map(fixed(z.string().max(max)))(1000),
  "an immutable enum": map(fixed(z.enum(["a", "b".repeat(50)]))),
  "an immutable time": map(fixed(k8s.time())),
  "immutable bytes": map(fixed(k8s.bytes())),
  "an immutable quantity": map(fixed(k8s.quantity())),
  "an immutable list": map(fixed(z.array(z.object({ name: z.string() })))),
  "an immutable object": map(fixed(z.object({ name: z.string() }))),
  "an immutable optional field": map(z.object({ a: z.object({ b: fixed(z.int()) }).optional() })),
};

test.for(Object.entries(growing))("the server takes the largest size that crd() allows for %s", async ([, make]) => {
  expect([fits(make(1)), fits(make(2 ** 30))]).toEqual([true, false]);
  let [fitting, over] = [1, 2];
  while (fits(make(over))) [fitting, over] = [over, over * 2];
  while (over - fitting > 1) {
    const middle = Math.floor((fitting + over) / 2);
    if (fits(make(middle))) fitting = middle;
    else over = middle;
  }
  expect(await objectionTo(crd(resourceOf(make(fitting))))).toBeUndefined();
});

test.for<[string, z.ZodType]>([
  ["a union in a list", z.array(z.array(variants(10)))],
  ["a pattern on keys", z.record(z.string().regex(/^[a-z][a-z0-9-]*$/), z.string())],
  ["an immutable list", fixed(z.array(z.string()))],
  ["an immutable number in a map", z.record(z.string(), fixed(z.int()))],
])("%s needs no bound", async ([, schema]) => {
  expect(await objectionTo(crd(resourceOf(schema)))).toBeUndefined();
});
