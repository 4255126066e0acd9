import { type ParsePayload, safeEncode } from "zod/v4/core";
import type { Schema } from "../definition.js";
import { definedEntries, isPlainObject, MAX_DEPTH } from "../json.js";
import { formatPath, type Path, type Problem } from "../problem.js";
import { parse, thrown } from "./parse.js";
import { type Encode, fieldOf, isZod4, type Shape, shapeOf } from "./shape.js";

/** What encoding met that a parse of its result would not show. */
interface Findings {
  /** Keys that the schema does not have. They are left out of the result. */
  unknown: Path[];
  /** Values that a codec could not take back. */
  problems: Problem[];
}

/** A field that is wire JSON already. It helps to choose a union's variant, and is dropped if the schema lacks it. */
export class Encoded {
  readonly value: unknown;

  constructor(value: unknown) {
    this.value = value;
  }
}

/**
 * Takes a decoded value back to the schema's input side. Unlike `z.encode`, it lets a field with a default stay out.
 * It judges little: a value of the wrong type passes through, for a parse of the result to report.
 */
export function encode(schema: Schema, value: unknown, path: Path, found: Findings): unknown {
  if (value instanceof Encoded) return value.value;
  if (value === undefined || path.length > MAX_DEPTH) return value;
  const shape = shapeOf(schema);
  switch (shape.kind) {
    case "leaf":
      return unwrapFields(value);
    case "wrapper":
      return value === null && takesNull(schema) ? null : encode(shape.inner, value, path, found);
    case "object":
      return isPlainObject(value) ? encodeObject(shape, value, path, found) : value;
    case "list":
      if (!Array.isArray(value)) return value;
      return Array.from(value, (item, index) => {
        const itemSchema = shape.items[index] ?? shape.rest;
        return itemSchema === undefined ? item : encode(itemSchema, item, [...path, index], found);
      });
    case "union":
      return encodeUnion(shape, value, path, found);
    case "intersection":
      return encodeIntersection(shape, value, path, found);
    case "pipe": {
      if (shape.encode !== undefined) return encodeCodec(shape, shape.encode, spelledOut(schema, value), path, found);
      return encode(shape.from, encode(shape.to, value, path, found), path, found);
    }
  }
}

export function noFindings(): Findings {
  return { unknown: [], problems: [] };
}

function unwrap(value: unknown): unknown {
  return value instanceof Encoded ? value.value : value;
}

function unwrapFields(value: unknown): unknown {
  if (!isPlainObject(value) || !Object.values(value).some((item) => item instanceof Encoded)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, unwrap(item)]));
}

function takesNull(schema: Schema): boolean {
  return isZod4(schema) ? schema._zod.def.type === "nullable" : schema._def.typeName === "ZodNullable";
}

function encodeObject(
  shape: Shape & { kind: "object" },
  value: Record<string, unknown>,
  path: Path,
  found: Findings,
): Record<string, unknown> {
  const entries: [string, unknown][] = [];
  for (const [key, item] of definedEntries(value)) {
    const field = fieldOf(shape, key);
    const at = [...path, key];
    const wireKey = shape.key === undefined ? key : String(encode(shape.key, key, at, found));
    const encoded = typeof field === "object" ? encode(field, item, at, found) : unwrap(item);
    if (field === undefined && !(item instanceof Encoded)) found.unknown.push(at);
    if (field !== undefined && encoded !== undefined) entries.push([wireKey, encoded]);
  }
  return Object.fromEntries(entries);
}

/** A number stands for its own text where the codec would decode it to that, as `k8s.quantity()` does. */
function spelledOut(codec: Schema, value: unknown): unknown {
  if (typeof value !== "number") return value;
  const decoded = parse(codec, value, []);
  return decoded.ok && decoded.value === String(value) ? decoded.value : value;
}

function encodeCodec(
  { from, to }: Shape & { kind: "pipe" },
  reverse: Encode,
  value: unknown,
  path: Path,
  found: Findings,
): unknown {
  const refuse = (problems: Problem[]): unknown => {
    found.problems.push(...problems);
    return value;
  };
  const here = (message: string | undefined): Problem => ({
    path: formatPath(path),
    message: message ?? "was refused by its codec's encode function.",
  });
  // The codec's function is typed to take a whole value, so here alone the defaults are filled in.
  const whole = parse(to, encode(to, value, path, found), path);
  if (!whole.ok) return refuse(whole.problems);
  try {
    const middle = isZod4(to) ? safeEncode(to, whole.value) : undefined;
    const payload: ParsePayload = { value: middle?.success ? middle.data : whole.value, issues: [] };
    const encoded = reverse(payload.value, payload);
    if (encoded instanceof Promise) {
      encoded.catch(() => undefined);
      return refuse([here("has an async codec, which cannot be waited for. Make it synchronous.")]);
    }
    if (payload.issues.length > 0) return refuse(payload.issues.map(({ message }) => here(message)));
    return encode(from, encoded, path, found);
  } catch (error) {
    return refuse([here(thrown(error))]);
  }
}

/** A variant that refuses the value as a whole is further off than one that refuses some of its fields. */
const WRONG_TYPE = 1e6;

/** Takes the first variant that fits. With none, the closest: what is reported should be about the one that was meant. */
function encodeUnion(
  { options, tag }: Shape & { kind: "union" },
  value: unknown,
  path: Path,
  found: Findings,
): unknown {
  let closest = { encoded: unwrapFields(value), findings: noFindings(), distance: Number.POSITIVE_INFINITY };
  for (const option of options) {
    if (tag !== undefined && !hasTag(option, tag, value)) continue;
    const findings = noFindings();
    const encoded = encode(option, value, path, findings);
    const parsed = parse(option, encoded, path);
    const misfits = [...findings.problems, ...(parsed.ok ? [] : parsed.problems)];
    const distance = misfits.some((problem) => problem.path === formatPath(path))
      ? WRONG_TYPE + misfits.length
      : findings.unknown.length + misfits.length;
    if (distance === 0) return encoded;
    if (distance < closest.distance) closest = { encoded, findings, distance };
  }
  found.unknown.push(...closest.findings.unknown);
  found.problems.push(...closest.findings.problems);
  return closest.encoded;
}

function hasTag(option: Schema, tag: string, value: unknown): boolean {
  const shape = shapeOf(option);
  if (shape.kind === "wrapper") return hasTag(shape.inner, tag, value);
  if (shape.kind === "union") return shape.options.some((inner) => hasTag(inner, tag, value));
  if (shape.kind === "pipe") return hasTag(shapeOf(shape.to).kind === "leaf" ? shape.from : shape.to, tag, value);
  const field = shape.kind === "object" ? shape.fields[tag] : undefined;
  if (field === undefined || !isPlainObject(value)) return false;
  return parse(field, encode(field, value[tag], [], noFindings()), []).ok;
}

/** A key is unknown only when neither side has it. */
function encodeIntersection(
  shape: Shape & { kind: "intersection" },
  value: unknown,
  path: Path,
  found: Findings,
): unknown {
  const [left, right] = [noFindings(), noFindings()];
  const merged = merge(encode(shape.left, value, path, left), encode(shape.right, value, path, right), value);
  const within = (inner: Path, outer: Path): boolean => outer.every((step, index) => inner[index] === step);
  found.unknown.push(
    ...left.unknown.filter((key) => right.unknown.some((other) => within(key, other))),
    ...right.unknown.filter((key) => left.unknown.some((other) => other.length < key.length && within(key, other))),
  );
  found.problems.push(...left.problems, ...right.problems);
  return merged;
}

/** Where one side passed the original through and the other encoded it, the encoded value stands. */
function merge(left: unknown, right: unknown, original: unknown): unknown {
  if (left === undefined || (left === original && right !== undefined && typeof right !== "object")) return right;
  if (left === right) return left;
  if (Array.isArray(left) && Array.isArray(right) && Array.isArray(original)) {
    return left.map((item, index) => merge(item, right[index], original[index]));
  }
  if (!isPlainObject(left) || !isPlainObject(right) || !isPlainObject(original)) return left;
  const [lefts, rights] = [new Map(Object.entries(left)), new Map(Object.entries(right))];
  const keys = new Set([...lefts.keys(), ...rights.keys()]);
  return Object.fromEntries([...keys].map((key) => [key, merge(lefts.get(key), rights.get(key), original[key])]));
}
