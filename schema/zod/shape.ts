import type * as v3 from "zod/v3";
import type { $ZodType, $ZodTypes, ParsePayload } from "zod/v4/core";
import type { Schema } from "../definition.js";

/** How a schema is put together, told alike for every flavour of Zod. */
export type Shape =
  | { kind: "leaf" }
  /** Optional, nullable, a default and the like. `fallback` gives a value that does not come from the input. */
  | { kind: "wrapper"; inner: Schema; fallback?: () => unknown }
  /** An object or a record. `rest` takes the keys that are not in `fields`; without it they are unknown. */
  | { kind: "object"; fields: Readonly<Record<string, Schema>>; rest: Schema | "any" | undefined; key?: Schema }
  /** An array or a tuple. */
  | { kind: "list"; items: readonly Schema[]; rest: Schema | undefined }
  | { kind: "union"; options: readonly Schema[]; tag: string | undefined }
  | { kind: "intersection"; left: Schema; right: Schema }
  /** A codec has `encode`, which takes the input of `to` back to the output of `from`. */
  | { kind: "pipe"; from: Schema; to: Schema; encode?: Encode | undefined };

/** A codec's way back. It reports a refusal by adding to the payload's issues. */
export type Encode = (value: unknown, payload: ParsePayload) => unknown;

/** Whether it is from Zod 4 or `zod/mini`, and not `zod/v3`. */
export function isZod4(value: unknown): value is $ZodType {
  return typeof value === "object" && value !== null && "_zod" in value;
}

const shapes = new WeakMap<Schema, Shape>();

/** Remembered, so a lazy schema is made once. */
export function shapeOf(schema: Schema): Shape {
  let shape = shapes.get(schema);
  if (shape === undefined) {
    shape = isZod4(schema) ? shapeOfZod4(schema) : shapeOfZod3(schema);
    shapes.set(schema, shape);
  }
  return shape;
}

/** The schema of one key of an object. */
export function fieldOf(shape: Shape & { kind: "object" }, key: string): Schema | "any" | undefined {
  return Object.hasOwn(shape.fields, key) ? shape.fields[key] : shape.rest;
}

function shapeOfZod4(schema: $ZodType): Shape {
  const { def } = (schema as $ZodTypes)._zod;
  switch (def.type) {
    case "optional":
    case "nullable":
    case "nonoptional":
    case "readonly":
      return { kind: "wrapper", inner: def.innerType };
    case "default":
    case "prefault":
      return { kind: "wrapper", inner: def.innerType, fallback: () => def.defaultValue };
    case "catch":
      return { kind: "wrapper", inner: def.innerType, fallback: () => def.catchValue };
    case "lazy":
      return { kind: "wrapper", inner: def.getter() };
    case "object":
      return {
        kind: "object",
        fields: def.shape,
        rest: def.catchall?._zod.def.type === "never" ? undefined : def.catchall,
      };
    case "record":
      return { kind: "object", fields: {}, rest: def.valueType, key: def.keyType };
    case "array":
      return { kind: "list", items: [], rest: def.element };
    case "tuple":
      return { kind: "list", items: def.items, rest: def.rest ?? undefined };
    case "union":
      return {
        kind: "union",
        options: def.options,
        tag: "discriminator" in def ? String(def.discriminator) : undefined,
      };
    case "intersection":
      return { kind: "intersection", left: def.left, right: def.right };
    case "pipe":
      return { kind: "pipe", from: def.in, to: def.out, encode: def.reverseTransform };
    default:
      return { kind: "leaf" };
  }
}

function shapeOfZod3(schema: v3.ZodTypeAny): Shape {
  const def = schema._def;
  switch (def.typeName) {
    case "ZodOptional":
    case "ZodNullable":
    case "ZodReadonly":
      return { kind: "wrapper", inner: def.innerType };
    case "ZodDefault":
      return { kind: "wrapper", inner: def.innerType, fallback: def.defaultValue };
    case "ZodCatch":
      return { kind: "wrapper", inner: def.innerType, fallback: () => def.catchValue };
    case "ZodBranded":
      return { kind: "wrapper", inner: def.type };
    case "ZodEffects":
      return { kind: "wrapper", inner: def.schema };
    case "ZodLazy":
      return { kind: "wrapper", inner: def.getter() };
    case "ZodObject": {
      const passthrough = def.unknownKeys === "passthrough" ? "any" : undefined;
      const rest = def.catchall._def.typeName === "ZodNever" ? passthrough : def.catchall;
      return { kind: "object", fields: def.shape(), rest };
    }
    case "ZodRecord":
      return { kind: "object", fields: {}, rest: def.valueType, key: def.keyType };
    case "ZodArray":
      return { kind: "list", items: [], rest: def.type };
    case "ZodTuple":
      return { kind: "list", items: def.items, rest: def.rest ?? undefined };
    case "ZodUnion":
    case "ZodDiscriminatedUnion":
      return { kind: "union", options: def.options, tag: def.discriminator };
    case "ZodIntersection":
      return { kind: "intersection", left: def.left, right: def.right };
    case "ZodPipeline":
      return { kind: "pipe", from: def.in, to: def.out };
    default:
      return { kind: "leaf" };
  }
}
