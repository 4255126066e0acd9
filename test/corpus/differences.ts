// Shares no code with `kubezod import` or `kubezod diff`, so that a fault in those cannot hide here too.
import { isDeepStrictEqual } from "node:util";

type Json = Record<string, unknown>;

const INT_OR_STRING = [{ type: "integer" }, { type: "string" }];

/**
 * The only spellings that count as equivalent. Each rewrites one schema node, on both sides. Everything else must be
 * equal as the server stores it: descriptions, patterns, defaults and rules to the letter.
 */
const EQUIVALENT_SPELLINGS: Record<string, (node: Json, isRoot: boolean) => void> = {
  "z.int() writes out the safe-integer range, beyond which JavaScript cannot read a number"(node) {
    if (node.type !== "integer") return;
    if (node.minimum === Number.MIN_SAFE_INTEGER) delete node.minimum;
    if (node.maximum === Number.MAX_SAFE_INTEGER) delete node.maximum;
  },
  "required and enum are sets"(node) {
    for (const key of ["required", "enum"]) {
      const members = node[key];
      if (Array.isArray(members)) node[key] = [...new Set(members.map((member) => JSON.stringify(member)))].sort();
    }
  },
  "anyOf integer or string only repeats x-kubernetes-int-or-string"(node) {
    if (node["x-kubernetes-int-or-string"] && isDeepStrictEqual(node.anyOf, INT_OR_STRING)) delete node.anyOf;
  },
  "every object has apiVersion, kind and metadata, and the server publishes its own descriptions of them"(
    node,
    isRoot,
  ) {
    if (!isRoot) return;
    const standard = { apiVersion: "string", kind: "string", metadata: "object" };
    const properties = { ...objectOf(node.properties) };
    for (const [name, type] of Object.entries(standard)) {
      const { description, ...rest } = objectOf(properties[name] ?? { type });
      properties[name] = rest;
    }
    node.properties = properties;
    const required = Array.isArray(node.required) ? node.required : [];
    node.required = required.filter((name) => !Object.hasOwn(standard, JSON.parse(name)));
  },
};

/** Where two root schemas differ, equivalent spellings aside. */
export function schemaDifferences(original: unknown, imported: unknown): string[] {
  return differences(respell(objectOf(original), true), respell(objectOf(imported), true), "schema");
}

/** Where two JSON values differ. The order of a map's keys does not count. */
export function differences(original: unknown, imported: unknown, path: string): string[] {
  if (isDeepStrictEqual(original, imported)) return [];
  if (!isObject(original) || !isObject(imported)) {
    const show = (value: unknown): string => JSON.stringify(value)?.slice(0, 200) ?? "absent";
    return [`${path} was ${show(original)}, and is ${show(imported)}`];
  }
  const [before, after] = [new Map(Object.entries(original)), new Map(Object.entries(imported))];
  const keys = new Set([...before.keys(), ...after.keys()]);
  return [...keys].flatMap((key) => differences(before.get(key), after.get(key), `${path}.${key}`));
}

function respell(schema: Json, isRoot = false): Json {
  const node = { ...schema };
  if (isObject(node.properties)) {
    const fields = Object.entries(node.properties).map(([name, field]) => [name, respell(objectOf(field))]);
    node.properties = Object.fromEntries(fields);
  }
  for (const key of ["items", "additionalProperties"]) if (isObject(node[key])) node[key] = respell(node[key]);
  for (const rewrite of Object.values(EQUIVALENT_SPELLINGS)) rewrite(node, isRoot);
  return node;
}

function isObject(value: unknown): value is Json {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function objectOf(value: unknown): Json {
  return isObject(value) ? value : {};
}
