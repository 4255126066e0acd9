// The sizes that the API server assumes when it estimates a rule's cost.
import { type JsonSchema, propertyOf, valuesOf } from "../json-schema.js";

const REQUEST_BYTES = 3 * 1024 * 1024;
const SHORTEST_FORMATS = new Map([
  ["duration", 3],
  ["date", 12],
  ["date-time", 21],
]);

/** The most bytes in a string, items in a list or entries in a map. */
export function largestSize(schema: JsonSchema): number {
  if (schema["x-kubernetes-int-or-string"]) return REQUEST_BYTES - 2;
  if (schema.type === "string") {
    if (SHORTEST_FORMATS.has(schema.format ?? "")) return 32;
    if (schema.maxLength !== undefined) return schema.maxLength * 4;
    return schema.enum ? Math.max(...schema.enum.map(byteLength)) : REQUEST_BYTES - 2;
  }
  if (schema.items) return schema.maxItems ?? Math.floor((REQUEST_BYTES - 2) / (shortestJson(schema.items) + 1));
  const values = valuesOf(schema);
  if (values) return schema.maxProperties ?? Math.floor((REQUEST_BYTES - 2) / (shortestJson(values) + 6));
  return 1;
}

/** How many of these fit in one request. */
export function mostInRequest(schema: JsonSchema): number {
  return Math.floor(REQUEST_BYTES / (shortestJson(schema) + 1));
}

export function isTyped(schema: JsonSchema): boolean {
  if (schema["x-kubernetes-int-or-string"]) return true;
  const inner = schema.items ?? valuesOf(schema);
  return Boolean(schema.type) && (!inner || isTyped(inner));
}

export function byteLength(text: unknown): number {
  return new TextEncoder().encode(String(text)).length;
}

function shortestJson(schema: JsonSchema): number {
  if (schema.type === "string") return SHORTEST_FORMATS.get(schema.format ?? "") ?? 2;
  if (schema.type === "boolean") return 4;
  if (schema.type !== "object" && schema.type !== "array") return 1;
  let size = 2;
  for (const name of schema.required ?? []) {
    const field = propertyOf(schema, name);
    if (field && field.default === undefined && isTyped(field)) size += name.length + shortestJson(field) + 4;
  }
  return size;
}
