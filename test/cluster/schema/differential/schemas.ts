import fc from "fast-check";
import { z } from "zod";
import { k8s } from "../../../../schema/k8s.js";
import type { Sample } from "./sample.js";
import { scalar } from "./scalars.js";

type Samples = fc.Arbitrary<Sample>;
type Fields = Record<string, Sample>;

const NAMES = ["a", "b", "a-b", "namespace", "x.y", "0 1"];
const absent = fc.constant(undefined);
const mapValues = <T>(fields: Fields, read: (sample: Sample) => T) =>
  Object.fromEntries(Object.entries(fields).map(([name, sample]) => [name, read(sample)]));

/** An object is strict, so that Zod too refuses the key of another variant. */
function objectOf(fields: Fields): Sample & { schema: z.ZodObject } {
  const good = mapValues(fields, (field) => field.good);
  const oneOff = Object.entries(fields).map(([name, field]) =>
    fc.record({ ...good, [name]: fc.oneof({ weight: 6, arbitrary: field.near }, { weight: 1, arbitrary: absent }) }),
  );
  return {
    code: `z.strictObject({ ${Object.entries(fields)
      .map(([name, field]) => `"${name}": ${field.code}`)
      .join(", ")} })`,
    schema: z.strictObject(mapValues(fields, (field) => field.schema)),
    good: fc.record(good),
    near: fc.oneof(...oneOff),
  };
}

function field(inner: Samples): Samples {
  const wrapper = fc.constantFrom("none", "none", "none", "optional", "nullable", "prefault");
  return fc.tuple(inner, wrapper).chain(([sample, how]): Samples => {
    if (how === "none") return fc.constant(sample);
    const extra = how === "nullable" ? fc.constant(null) : absent;
    const good = fc.oneof(sample.good, sample.good, extra);
    if (how !== "prefault")
      return fc.constant({ ...sample, good, code: `${sample.code}.${how}()`, schema: sample.schema[how]() });
    return sample.good.map((value) => {
      if (value === undefined || !sample.schema.safeParse(value).success) return sample;
      return {
        ...sample,
        good,
        code: `${sample.code}.prefault(${JSON.stringify(value)})`,
        schema: sample.schema.prefault(value),
      };
    });
  });
}

function fields(inner: Samples): fc.Arbitrary<Fields> {
  return fc.dictionary(fc.constantFrom(...NAMES), field(inner), { minKeys: 1, maxKeys: 3 });
}

const defined = (values: fc.Arbitrary<unknown>) => values.map((value) => value ?? null);

function array(inner: Samples): Samples {
  return fc.tuple(inner, fc.nat(1), fc.integer({ min: 1, max: 3 })).map(([item, min, max]) => ({
    code: `z.array(${item.code}).min(${min}).max(${max})`,
    schema: z.array(item.schema).min(min).max(max),
    good: fc.array(defined(item.good), { minLength: min, maxLength: max }),
    near: fc.oneof(
      fc.tuple(defined(item.near)),
      fc.tuple(defined(item.near)),
      fc.array(defined(item.good), { maxLength: max + 1 }),
    ),
  }));
}

function record(inner: Samples): Samples {
  return fc.tuple(inner, fc.boolean()).map(([value, patterned]) => ({
    code: `z.record(z.string()${patterned ? ".regex(/^[a-z]+$/i).max(3)" : ""}, ${value.code}).check(k8s.entries({ max: 2 }))`,
    schema: z
      .record(
        patterned
          ? z
              .string()
              .regex(/^[a-z]+$/i)
              .max(3)
          : z.string(),
        value.schema,
      )
      .check(k8s.entries({ max: 2 })),
    good: fc.dictionary(fc.constantFrom("a", "ABC"), value.good),
    near: fc.oneof(fc.record({ a: value.near }), fc.dictionary(fc.constantFrom("a", "b", "abcd", "1"), value.good)),
  }));
}

function tuple(): Samples {
  return fc
    .oneof(
      fc.tuple(scalar, scalar),
      scalar.map((item) => [item, item] as const),
    )
    .map(([first, second]) => ({
      code: `z.tuple([${first.code}, ${second.code}])`,
      schema: z.tuple([first.schema, second.schema]),
      good: fc.tuple(defined(first.good), defined(second.good)),
      near: fc.oneof(
        fc.tuple(defined(first.near), defined(second.good)),
        fc.tuple(defined(second.good), defined(first.good)),
        fc.tuple(defined(first.good)),
      ),
    }));
}

function union(inner: Samples): Samples {
  return fc.tuple(fc.constantFrom("union", "union", "union", "xor"), inner, inner).map(([how, left, right]) => ({
    code: `z.${how}([${left.code}, ${right.code}])`,
    schema: z[how]([left.schema, right.schema]),
    good: fc.oneof(left.good, right.good),
    near: fc.oneof(left.near, right.near),
  }));
}

function discriminated(inner: Samples): Samples {
  const tag = (value: string): Sample => ({
    code: `z.literal("${value}")`,
    schema: z.literal(value),
    good: fc.constant(value),
    near: fc.constantFrom("p", "q's", "r"),
  });
  return fc.tuple(fields(inner), fields(inner)).map(([first, second]) => {
    const left = objectOf({ type: tag("p"), ...first });
    const right = objectOf({ type: tag("q's"), ...second });
    const mixed = fc.tuple(left.good, right.good).map((both) => Object.assign({}, ...both));
    return {
      code: `z.discriminatedUnion("type", [${left.code}, ${right.code}])`,
      schema: z.discriminatedUnion("type", [left.schema, right.schema]),
      good: fc.oneof(left.good, right.good),
      near: fc.oneof(left.near, right.near, mixed),
    };
  });
}

function intersection(inner: Samples): Samples {
  return fc.tuple(field(inner), field(inner)).map(([a, b]) => ({
    ...objectOf({ a, b }),
    code: `z.object({ a: ${a.code} }).and(z.object({ b: ${b.code} }))`,
    schema: z.object({ a: a.schema }).and(z.object({ b: b.schema })),
  }));
}

function nested(depth: number): Samples {
  if (depth === 0) return scalar;
  const inner = nested(depth - 1);
  return fc.oneof(
    inner,
    inner,
    fields(inner).map(objectOf),
    array(inner),
    record(inner),
    tuple(),
    union(inner),
    discriminated(inner),
    intersection(inner),
  );
}

/** Schemas for a spec. */
export const specs: Samples = fields(nested(2)).map(objectOf);
