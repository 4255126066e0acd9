import type { JsonSchema } from "./json-schema.js";

const FLOORS = ["minLength", "minItems", "minProperties"] as const;
const CEILINGS = ["maxLength", "maxItems", "maxProperties"] as const;

/** Narrows `limits` in place, so that a value must also satisfy `more`. Nothing in `more` is changed. */
export function constrain(limits: JsonSchema, more: JsonSchema): void {
  const { minimum, exclusiveMinimum, maximum, exclusiveMaximum, enum: values, allOf, format, ...others } = more;
  if (minimum !== undefined && isTighter(minimum, limits.minimum, exclusiveMinimum)) {
    limits.minimum = minimum;
    if (exclusiveMinimum) limits.exclusiveMinimum = true;
    else delete limits.exclusiveMinimum;
  }
  if (maximum !== undefined && isTighter(-maximum, negated(limits.maximum), exclusiveMaximum)) {
    limits.maximum = maximum;
    if (exclusiveMaximum) limits.exclusiveMaximum = true;
    else delete limits.exclusiveMaximum;
  }
  if (values) limits.enum = limits.enum?.filter((value) => values.includes(value)) ?? values;
  if (format !== undefined) limits.format ??= format;
  if (format !== undefined && limits.format !== format) addBranch(limits, { format });

  const rest: JsonSchema = others;
  for (const key of FLOORS)
    if (rest[key] !== undefined) rest[key] = Math.max(Math.ceil(rest[key]), take(limits, key) ?? 0);
  for (const key of CEILINGS) {
    if (rest[key] !== undefined) rest[key] = Math.min(Math.floor(rest[key]), take(limits, key) ?? Infinity);
    if ((rest[key] ?? 0) > Number.MAX_SAFE_INTEGER) delete rest[key];
  }
  for (const [key, value] of Object.entries(rest)) {
    if (!(key in limits)) Reflect.set(limits, key, value);
    else if (!same(Reflect.get(limits, key), value)) addBranch(limits, { [key]: value });
  }
  for (const branch of allOf ?? []) addBranch(limits, branch);
}

/** Adds something that must hold beside the keywords of `limits`. */
export function addBranch(limits: JsonSchema, branch: JsonSchema): void {
  if (isEmpty(branch) || limits.allOf?.some((other) => same(other, branch))) return;
  limits.allOf = [...(limits.allOf ?? []), branch];
}

export function isEmpty(schema: JsonSchema): boolean {
  return Object.keys(schema).length === 0;
}

export function same(a: unknown, b: unknown): boolean {
  return a === b || JSON.stringify(a) === JSON.stringify(b);
}

/** Removes a keyword and returns what it was. */
export function take<Key extends keyof JsonSchema>(schema: JsonSchema, key: Key): JsonSchema[Key] {
  const value = schema[key];
  delete schema[key];
  return value;
}

function isTighter(floor: number, current: number | undefined, exclusive: boolean | undefined): boolean {
  if (floor === -Infinity) return false;
  return current === undefined || floor > current || (floor === current && exclusive === true);
}

function negated(value: number | undefined): number | undefined {
  return value === undefined ? undefined : -value;
}
