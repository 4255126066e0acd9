import type { Scale } from "../definition.js";
import type { JsonSchema } from "../translate/json-schema.js";
import type { Report } from "../translate/node.js";
import { schemaAt } from "./json-path.js";

const OPTIONS = ["specReplicasPath", "statusReplicasPath", "labelSelectorPath"];

/** The server takes any path under the right field, and then fails each scaling if no number is there. */
export function checkScale(scale: Scale, root: JsonSchema, report: Report): void {
  const given = { ...scale };
  for (const option of Object.keys(given)) {
    if (!OPTIONS.includes(option))
      report(`scale.${option}`, `scale has no such option. Use one of: ${OPTIONS.join(", ")}.`);
  }
  for (const [option, field] of [
    ["specReplicasPath", "spec"],
    ["statusReplicasPath", "status"],
  ] as const) {
    const problem = replicasProblem(given[option], field, root);
    if (problem) report(`scale.${option}`, problem);
  }
  const selector = given.labelSelectorPath;
  if (selector && !/^\.(spec|status)\./.test(selector)) {
    report(
      "scale.labelSelectorPath",
      `${JSON.stringify(selector)} must be under .spec or .status, as ".status.selector" is.`,
    );
  }
}

function replicasProblem(path: unknown, field: string, root: JsonSchema): string | undefined {
  if (typeof path !== "string" || !path.startsWith(`.${field}.`) || path.includes("[")) {
    return `${JSON.stringify(path)} must be under .${field} and in no list, as ".${field}.replicas" is.`;
  }
  const found = schemaAt(root, path);
  if (found === undefined) return `${path} is not in the schema. Mend the path, or add the field.`;
  if (found === "untyped" || /^(integer|number)$/.test(found.type ?? "integer")) return undefined;
  return `${path} is of type ${found.type}, and must be a whole number.`;
}
