import { COST, type Rule, usesOldSelf } from "../cel/rule.js";
import { isTyped } from "../cel/size.js";
import { type JsonSchema, propertyOf, valuesOf } from "../json-schema.js";
import type { Report } from "../node.js";
import type { Place } from "./places.js";

const RULE_KEYS = ["rule", "message", "messageExpression", "reason", "fieldPath", "optionalOldSelf"];
const REASONS = ["FieldValueInvalid", "FieldValueForbidden", "FieldValueRequired", "FieldValueDuplicate"];

/** What the server asks of a rule, short of compiling it. */
export function checkRules(place: Place, report: Report): void {
  for (const rule of place.schema["x-kubernetes-validations"] ?? []) {
    const problem = shapeProblem(rule) ?? placeProblem(rule, place);
    if (problem) report(place.path || "rules", problem);
  }
}

function shapeProblem(rule: Rule): string | undefined {
  if (typeof rule?.rule !== "string" || rule.rule.trim() === "")
    return 'a rule needs a CEL expression, as in { rule: "self.min <= self.max" }.';
  const unknown = Object.keys(rule).find((key) => !RULE_KEYS.includes(key));
  if (unknown) return `a rule has no option "${unknown}". Use one of: ${RULE_KEYS.join(", ")}.`;
  if (rule.message && (typeof rule.message !== "string" || !/^[^\r\n]+$/.test(rule.message.trim()))) {
    return "a rule's message must be one line of text. Remove its line breaks.";
  }
  if (!rule.message && /[\r\n]/.test(rule.rule.trim())) return "a rule of several lines needs a message. Add one.";
  if (rule.reason !== undefined && !REASONS.includes(rule.reason))
    return `a rule's reason must be one of: ${REASONS.join(", ")}.`;
  if (rule.optionalOldSelf !== undefined && !usesOldSelf(rule))
    return "optionalOldSelf is for a rule that uses oldSelf. Remove it.";
  return undefined;
}

function placeProblem(rule: Rule, { schema, containers }: Place): string | undefined {
  if (!isTyped(schema)) {
    const what = rule[COST] ? "this check needs CEL, which" : "CEL";
    return `${what} cannot see a value without one type, nor a list or map of such values. Give them a type.`;
  }
  const list = containers.find((place) => place.schema.items && place.schema["x-kubernetes-list-type"] !== "map");
  if (list && usesOldSelf(rule)) {
    return `k8s.immutable() and oldSelf need the server to match old items of ${list.path} with new ones. Add k8s.listMap() to that list, or put the check on the list itself.`;
  }
  if (rule.fieldPath && !leadsToField(schema, rule.fieldPath)) {
    return `the rule's fieldPath ${JSON.stringify(rule.fieldPath)} names no field below this one. Write it as ".name" or "['a.b']", with no list index.`;
  }
  return undefined;
}

function leadsToField(from: JsonSchema, fieldPath: string): boolean {
  let schema: JsonSchema | undefined = from;
  let end = 0;
  for (const [step, plain, quoted] of String(fieldPath).matchAll(/\.([^.[\]]+)|\['((?:\\.|[^'\\])*)'\]/gy)) {
    const name = plain ?? quoted?.replace(/\\(.)/g, "$1") ?? "";
    schema = schema && (propertyOf(schema, name) ?? valuesOf(schema));
    end += step.length;
  }
  return schema !== undefined && end === fieldPath.length;
}
