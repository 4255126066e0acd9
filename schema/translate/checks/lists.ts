import { propertyOf } from "../json-schema.js";
import { pathTo, type Report } from "../node.js";
import type { Place } from "./places.js";

/** What the server asks of a list-map and of a set. */
export function checkList({ path, schema }: Place, report: Report): void {
  const type = schema["x-kubernetes-list-type"];
  const { items } = schema;
  if (type === undefined) return;
  if (schema.type !== "array" || !items) {
    report(path, "k8s.listMap() and k8s.listSet() are for arrays. Move the check to the z.array().");
    return;
  }
  if (type === "atomic") return;
  if (items.nullable)
    report(`${path}[]`, `the items of a list-${type} cannot be null. Use a schema that is not nullable.`);
  if (type === "set" && items.type === "array" && (items["x-kubernetes-list-type"] ?? "atomic") !== "atomic") {
    report(`${path}[]`, "a list inside a set must be atomic. Drop its k8s.listSet() or k8s.listMap().");
  }
  if (type !== "map") return;

  const keys = schema["x-kubernetes-list-map-keys"] ?? [];
  if (items.type !== "object") report(path, "the items of a list-map must be objects. For scalars, use k8s.listSet().");
  else if (keys.length === 0 || new Set(keys).size < keys.length) {
    report(path, 'a list-map needs at least one key, each named once, as in k8s.listMap("name").');
  }
  for (const key of items.type === "object" ? keys : []) {
    const field = propertyOf(items, key);
    const at = pathTo(`${path}[]`, key);
    if (!field)
      report(
        at,
        `the list-map key is not a field of the items. Use one of: ${Object.keys(items.properties ?? {}).join(", ")}.`,
      );
    else if (field.type === "object" || field.type === "array")
      report(at, "a list-map key must be a string, a number or a boolean.");
    else if (field.nullable) report(at, "a list-map key cannot be nullable.");
    else if (!items.required?.includes(key) && field.default === undefined)
      report(at, "a list-map key must be required or have a default.");
  }
}
