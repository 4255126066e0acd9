import type { JsonSchema } from "../translate/json-schema.js";
import type { Report } from "../translate/node.js";
import { schemaAt } from "./json-path.js";

const MOST = 8;

export function checkSelectableFields(fields: readonly { jsonPath: string }[], root: JsonSchema, report: Report): void {
  if (fields.length > MOST) report("selectableFields", `the server allows at most ${MOST}. Remove some.`);
  const paths = fields.map((field) => field?.jsonPath);
  for (const [index, path] of paths.entries()) {
    const problem =
      paths.indexOf(path) < index && path ? `${path} is listed twice. Remove one.` : pathProblem(path, root);
    if (problem) report(`selectableFields[${index}].jsonPath`, problem);
  }
}

function pathProblem(path: unknown, root: JsonSchema): string | undefined {
  if (typeof path !== "string" || !path.startsWith(".") || /[[\\]/.test(path)) {
    return 'must be a path of plain fields, in no list, as in { jsonPath: ".spec.tier" }.';
  }
  if (/^\.metadata(\.|$)/.test(path))
    return `${path} is in metadata, whose name and namespace are selectable already. Remove it.`;
  const found = schemaAt(root, path);
  if (found === undefined) return `${path} is not in the schema. Mend the path, or add the field.`;
  if (found !== "untyped" && /^(string|integer|boolean)$/.test(found.type ?? "")) return undefined;
  return `${path} must be a string, a whole number or a boolean to be selectable.`;
}
