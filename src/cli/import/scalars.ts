import { call, data, type Expression, K8S, type Shapes, Z } from "./expression.js";
import type { Keywords } from "./keywords.js";
import { pascalCase } from "./names.js";
import { regexOf } from "./pattern.js";

const STRING_FORMATS = new Map([
  ["date-time", "time"],
  ["byte", "bytes"],
]);
const INT32 = { minimum: -(2 ** 31), maximum: 2 ** 31 - 1 };

/** A string, with the keywords that Zod judges exactly as the server does. */
export function stringOf(keywords: Keywords): Expression {
  const values = keywords.take("enum", (list) => list.every((value) => typeof value === "string"));
  if (values) return call(Z, "enum", data([...new Set(values)]));
  const format = STRING_FORMATS.get(keywords.take("format", (name) => STRING_FORMATS.has(name)) ?? "");
  const text = sized(format ? call(K8S, format) : call(Z, "string"), keywords, "minLength", "maxLength");
  const regex = keywords.rest.pattern === undefined ? undefined : regexOf(keywords.rest.pattern);
  if (!regex) return text;
  keywords.take("pattern");
  return call(text, "regex", regex);
}

/** A boolean, or the one value that it may have. */
export function booleanOf(keywords: Keywords): Expression {
  const only = keywords.take("enum", (list) => list.length === 1 && typeof list[0] === "boolean");
  return only ? call(Z, "literal", data(only[0])) : call(Z, "boolean");
}

/** A number. Fractional bounds and steps stay with the server, which judges them more loosely than Zod would. */
export function numberOf(keywords: Keywords): Expression {
  return bounded(call(Z, "number"), keywords);
}

/** An integer, which has `fallback` as its default. */
export function integerOf(keywords: Keywords, fallback: unknown, shapes: Shapes): Expression {
  const values = keywords.take("enum", (list) => list.every(Number.isSafeInteger));
  if (values) return call(Z, "literal", data(values.length === 1 ? values[0] : [...new Set(values)]));

  const { minimum, maximum, format, enum: listed = [] } = keywords.rest;
  if ([minimum, maximum, fallback, ...listed].some(isUnsafe)) {
    // The CRD counts on numbers that z.int() refuses.
    keywords.pin("type", "integer");
    return numberOf(keywords);
  }
  // The server does not enforce int32, so z.int32() says the same only where the bounds do.
  const fits = (bound: number | undefined): boolean =>
    Number.isInteger(bound) && Number(bound) >= INT32.minimum && Number(bound) <= INT32.maximum;
  let integer: Expression = call(Z, "int");
  if (format === "int32" && fits(minimum) && fits(maximum)) {
    keywords.take("format");
    if (!keywords.rest.exclusiveMinimum) keywords.take("minimum", (bound) => bound === INT32.minimum);
    if (!keywords.rest.exclusiveMaximum) keywords.take("maximum", (bound) => bound === INT32.maximum);
    integer = call(Z, "int32");
  } else if (keywords.take("format", (name) => /^u?int\d*$/.test(name))) {
    integer = shapes.intern(
      call(integer, "check", call(K8S, "openapi", data({ format }))),
      [],
      pascalCase(`${format}`),
    );
  }
  if (!keywords.rest.exclusiveMinimum) keywords.take("minimum", (bound) => bound === Number.MIN_SAFE_INTEGER);
  if (!keywords.rest.exclusiveMaximum) keywords.take("maximum", (bound) => bound === Number.MAX_SAFE_INTEGER);
  const step = keywords.take("multipleOf", (value) => Number.isSafeInteger(value) && value > 0);
  return step ? call(bounded(integer, keywords), "multipleOf", data(step)) : bounded(integer, keywords);
}

/** Whether it is a whole number too large for JavaScript to hold exactly. */
export function isUnsafe(value: unknown): boolean {
  return Number.isInteger(value) && !Number.isSafeInteger(value);
}

/** Adds `.min()` and `.max()` for the length of a string or a list. */
export function sized(
  start: Expression,
  keywords: Keywords,
  ...[least, most]: ["minLength", "maxLength"] | ["minItems", "maxItems"]
): Expression {
  const [min, max] = [keywords.take(least, Number.isSafeInteger), keywords.take(most, Number.isSafeInteger)];
  const floored = min === undefined ? start : call(start, "min", data(min));
  return max === undefined ? floored : call(floored, "max", data(max));
}

function bounded(start: Expression, keywords: Keywords): Expression {
  const [min, max] = [keywords.take("minimum", Number.isSafeInteger), keywords.take("maximum", Number.isSafeInteger)];
  const floored = min === undefined ? start : call(start, keywords.take("exclusiveMinimum") ? "gt" : "min", data(min));
  return max === undefined ? floored : call(floored, keywords.take("exclusiveMaximum") ? "lt" : "max", data(max));
}
