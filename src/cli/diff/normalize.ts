import { canonicalJson, mapChildren, type Schema, spellsIntOrString } from "../crds/crd-model.js";

const SETS = ["enum", "required", "allOf", "anyOf", "oneOf"] as const;

/**
 * One spelling for what generators write in several ways, at every depth: the `anyOf` that only repeats int-or-string
 * goes, and a check wrapped in `allOf` is unwrapped where the node has room for it.
 */
export function normalize(schema: Schema): Schema {
  const { allOf = [], ...own } = mapChildren(schema, normalize);
  const node: Schema = own;
  if (spellsIntOrString(node.anyOf)) delete node.anyOf;
  const wrapped: Schema[] = [];
  for (const branch of allOf) {
    if (isStructural(branch) || Object.keys(branch).some((key) => key in node)) wrapped.push(branch);
    else Object.assign(node, branch);
  }
  if (wrapped.length > 0) node.allOf = wrapped;
  return node;
}

/** Equal for two checks that differ only in order. */
export function checkKey(schema: Schema): string {
  return canonicalJson(sorted(schema));
}

/** Unwrapped, these would read as fields of the node, or would change the meaning of a bound that it has. */
function isStructural(branch: Schema): boolean {
  return ["properties", "items", "allOf", "exclusiveMinimum", "exclusiveMaximum"].some((key) => key in branch);
}

function sorted(schema: Schema): Schema {
  const node = mapChildren(schema, sorted);
  for (const key of SETS) if (node[key]) Object.assign(node, { [key]: node[key].map(canonicalJson).sort() });
  return node;
}
