import type { Schema } from "../definition.js";
import { isPlainObject, MAX_DEPTH } from "../json.js";
import { shapeOf } from "./shape.js";

const verdicts = new WeakMap<Schema, boolean>();

/**
 * The decoded value, sharing nothing with the schema's defaults. Zod copies a default one level deep, so a pass that
 * changed what lies below would change it for every later object. Only schemas with such a default pay for a copy.
 */
export function detachFromDefaults(schema: Schema, decoded: unknown): unknown {
  let shares = verdicts.get(schema);
  if (shares === undefined) {
    shares = hasObjectDefault(schema);
    verdicts.set(schema, shares);
  }
  return shares ? copy(decoded, 0) : decoded;
}

/** A lazy schema can make a new one at each level without end. Past this many, the answer is a safe yes. */
const MAX_SCHEMAS = 20_000;

function hasObjectDefault(root: Schema): boolean {
  const seen = new Set([root]);
  try {
    for (const schema of seen) {
      const shape = shapeOf(schema);
      if (seen.size > MAX_SCHEMAS || (shape.kind === "wrapper" && isReference(shape.fallback?.()))) return true;
      for (const child of childrenOf(schema)) if (typeof child === "object") seen.add(child);
    }
    return false;
  } catch {
    return true;
  }
}

function isReference(value: unknown): boolean {
  return typeof value === "function" || (typeof value === "object" && value !== null);
}

function childrenOf(schema: Schema): readonly (Schema | "any" | undefined)[] {
  const shape = shapeOf(schema);
  switch (shape.kind) {
    case "leaf":
      return [];
    case "wrapper":
      return [shape.inner];
    case "object":
      return [...Object.values(shape.fields), shape.rest];
    case "list":
      return [...shape.items, shape.rest];
    case "union":
      return shape.options;
    case "intersection":
      return [shape.left, shape.right];
    case "pipe":
      return [shape.from, shape.to];
  }
}

function copy(value: unknown, depth: number, ancestors: unknown[] = []): unknown {
  if (typeof value !== "object" || value === null || depth > MAX_DEPTH || ancestors.includes(value)) return value;
  if (value instanceof Date) return new Date(value);
  if (!Array.isArray(value) && !isPlainObject(value)) return value;
  ancestors.push(value);
  let result: unknown[] | Record<string, unknown>;
  if (Array.isArray(value)) {
    result = value.map((item) => copy(item, depth + 1, ancestors));
  } else {
    result = { ...value };
    for (const key of Object.keys(result)) result[key] = copy(result[key], depth + 1, ancestors);
  }
  ancestors.pop();
  return Object.isFrozen(value) ? Object.freeze(result) : result;
}
