import type { JsonSchema } from "./json-schema.js";

/** Narrows `limits` in place, so that a value must also satisfy `more`. Nothing in `more` is changed. */
export function constrain(limits: JsonSchema, more: JsonSchema): void {
  for (const key of Object.keys(more) as (keyof JsonSchema)[]) {
    if (more[key] !== undefined) narrow(limits, key, more);
  }
}

function narrow(limits: JsonSchema, key: keyof JsonSchema, more: JsonSchema): void {
  switch (key) {
    case "minimum":
    case "maximum":
      narrowBound(limits, key, more);
      return;
    case "exclusiveMinimum":
    case "exclusiveMaximum":
      return;
    case "minLength":
    case "minItems":
    case "minProperties":
      limits[key] = Math.max(Math.ceil(more[key] ?? 0), limits[key] ?? 0);
      return;
    case "maxLength":
    case "maxItems":
    case "maxProperties": {
      const most = Math.min(Math.floor(more[key] ?? Infinity), limits[key] ?? Infinity);
      if (!(most > Number.MAX_SAFE_INTEGER)) limits[key] = most;
      return;
    }
    case "enum":
      limits.enum = limits.enum?.filter((value) => more.enum?.includes(value)) ?? more.enum;
      return;
    case "allOf":
      for (const branch of more.allOf ?? []) addBranch(limits, branch);
      return;
    default:
      if (limits[key] === undefined) Object.assign(limits, { [key]: more[key] });
      else if (!same(limits[key], more[key])) addBranch(limits, { [key]: more[key] });
  }
}

function narrowBound(limits: JsonSchema, key: "minimum" | "maximum", more: JsonSchema): void {
  const [flag, sign] = key === "minimum" ? (["exclusiveMinimum", 1] as const) : (["exclusiveMaximum", -1] as const);
  const floor = sign * (more[key] ?? Number.NaN);
  const current = sign * (limits[key] ?? -sign * Infinity);
  if (floor === -Infinity || floor < current || (floor === current && !more[flag])) return;
  limits[key] = more[key];
  if (more[flag]) limits[flag] = true;
  else if (limits[flag]) delete limits[flag];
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
  if (key in schema) delete schema[key];
  return value;
}
