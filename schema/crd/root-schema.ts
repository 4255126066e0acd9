import type { ResourceDefinition } from "../definition.js";
import type { JsonSchema } from "../translate/json-schema.js";
import { createNode, type Node, pathTo, type Report } from "../translate/node.js";
import { read, translate } from "../translate/translate.js";
import { isZod4 } from "../zod/shape.js";
import { entriesOf, listOf } from "./names.js";

/** The schema of the whole object. */
export function rootSchemaOf(definition: ResourceDefinition, report: Report): JsonSchema {
  const { spec, status, description } = definition;
  const fields = new Map<string, Node>([
    ["apiVersion", createNode("apiVersion", "string", { optional: true })],
    ["kind", createNode("kind", "string", { optional: true })],
    ["metadata", createNode("metadata", "object", { optional: true })],
  ]);
  if (spec !== undefined) fields.set("spec", read(spec, "spec", report));
  if (status !== undefined) {
    // An object has no status until a controller writes one, so only .nonoptional() makes it required.
    const required = isZod4(status) && status._zod.def.type === "nonoptional";
    fields.set("status", Object.assign(read(status, "status", report, true), { optional: !required }));
  }
  for (const [name, schema] of entriesOf(definition.fields, "fields", report)) {
    if (fields.has(name)) {
      const fix =
        name === "spec" || name === "status"
          ? "Give it once."
          : "Remove it; `rules` or `openapi` can check metadata.name.";
      report(pathTo("fields", name), `the object has this field already. ${fix}`);
    } else fields.set(name, read(schema, pathTo("", name), report));
  }

  const { properties, ...overlay } = Object.fromEntries(entriesOf(definition.openapi, "openapi", report));
  for (const [name, field] of entriesOf(definition.openapi?.properties, "openapi.properties", report)) {
    const optional = !fields.has(name) || fields.get(name)?.optional;
    if (field === undefined) fields.delete(name);
    else fields.set(name, createNode(pathTo("", name), "opaque", { overlay: field, optional }));
  }

  if (description !== undefined && typeof description !== "string") report("description", "must be a string.");
  const rules = listOf(definition.rules, "rules", report).map((rule) => ({ ...rule }));
  const schema = translate(createNode("", "object", { fields, description, rules, overlay }), report);
  const statusType = status === undefined ? undefined : schema.properties?.status?.type;
  if (statusType && statusType !== "object")
    report("status", `a status must be an object, and this is of type ${statusType}. Use z.object().`);
  return schema;
}
