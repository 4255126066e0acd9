import type { JsonSchema } from "./json-schema.js";
import { addBranch, take } from "./limits.js";
import type { Node } from "./node.js";

const TYPES = new Set(["string", "integer", "number", "boolean", "array", "object"]);

/** The CRD schema of a node that has been through every pass. Keywords are sorted; fields keep their order. */
export function emit(node: Node): JsonSchema {
  const schema: JsonSchema = Object.assign({}, node.nullable ? nullableLimits(node.limits) : node.limits);
  if (TYPES.has(node.kind)) schema.type = node.kind;
  // The server lets a list pass for a string that has a format. k8s.time() and k8s.bytes() stay as kubebuilder has them.
  if (node.kind === "string" && schema.format && schema.pattern) addBranch(schema, { minItems: 1, maxItems: 0 });
  if (node.kind === "int-or-string") {
    moveToBranch(schema, "anyOf");
    schema.anyOf = [{ type: "integer" }, { type: "string" }];
    schema["x-kubernetes-int-or-string"] = true;
  }
  if (node.kind === "any" || node.kind === "refused" || node.unknownKeys === "keep") {
    schema["x-kubernetes-preserve-unknown-fields"] = true;
  }
  if (node.embedded) schema["x-kubernetes-embedded-resource"] = true;
  if (node.nullable) schema.nullable = true;
  if (node.default !== undefined && node.default !== null) schema.default = node.default;
  if (node.description) schema.description = node.description;
  if (node.title) schema.title = node.title;
  if (node.rules.length > 0) schema["x-kubernetes-validations"] = node.rules;

  if (node.fields) emitFields(node.fields, schema);
  if (node.values) schema.additionalProperties = emit(node.values);
  if (node.items) schema.items = emit(node.items);
  if (node.list) schema["x-kubernetes-list-type"] = node.list.type;
  if (node.list?.type === "map") schema["x-kubernetes-list-map-keys"] = [...node.list.keys];

  if (node.overlay) layOver(schema, node.overlay);
  const sorted: Record<string, unknown> = {};
  for (const key of Object.keys(schema).sort()) {
    const value = schema[key as keyof JsonSchema];
    if (value !== undefined) sorted[key] = value;
  }
  return sorted;
}

function emitFields(fields: ReadonlyMap<string, Node>, schema: JsonSchema): void {
  const properties: [string, JsonSchema][] = [];
  const required: string[] = [];
  for (const [name, field] of fields) {
    if (field.implied) continue;
    properties.push([name, emit(field)]);
    if (!field.optional) required.push(name);
  }
  if (properties.length > 0) schema.properties = Object.fromEntries(properties);
  if (required.length === 0) return;
  if (schema.type === "object") schema.required = required;
  else addBranch(schema, { required });
}

/** The server runs `enum` on a null, and refuses it even when listed. It skips `allOf`. */
export function nullableLimits(limits: JsonSchema): JsonSchema {
  const copy = { ...limits };
  moveToBranch(copy, "enum");
  return copy;
}

/** Rules and branches are added to ours, which would otherwise be lost unseen. Any other keyword replaces ours. */
function layOver(schema: JsonSchema, overlay: JsonSchema): void {
  const { allOf, "x-kubernetes-validations": rules, ...keywords } = overlay;
  for (const key of ["anyOf", "oneOf", "not"] as const) {
    if (keywords[key] && !(key === "anyOf" && schema["x-kubernetes-int-or-string"])) moveToBranch(schema, key);
  }
  Object.assign(schema, keywords);
  if (allOf) schema.allOf = [...allOf, ...(schema.allOf ?? [])];
  if (rules) schema["x-kubernetes-validations"] = [...(schema["x-kubernetes-validations"] ?? []), ...rules];
}

function moveToBranch(schema: JsonSchema, key: keyof JsonSchema): void {
  if (schema[key] !== undefined) addBranch(schema, { [key]: take(schema, key) });
}
