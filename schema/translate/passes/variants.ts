// A discriminated union becomes one object. CEL rules say which fields go with which variant, because a failed
// `oneOf` blames the wrong one.
import { oneOfCost } from "../cel/predicate.js";
import { COST, type Rule, usesOldSelf } from "../cel/rule.js";
import { celName, celOneOf, fieldPathOf, oneLine } from "../cel/syntax.js";
import type { JsonSchema } from "../json-schema.js";
import { addBranch, isEmpty } from "../limits.js";
import type { Node, Report } from "../node.js";
import { widen } from "./widen.js";

/** Some of a union's variants, and how to test for them. */
interface Choice {
  is(subject?: string): string;
  isNot(subject?: string): string;
  readonly words: string;
  readonly cost: number;
}

/** The field that tells these objects apart, if CEL can read one. A plain union may have one too. */
export function discriminatorOf(members: readonly Node[], declared: string | undefined): string | undefined {
  const candidates = declared === undefined ? [...(members[0]?.fields?.keys() ?? [])] : [declared];
  return candidates.find((name) => {
    const tags = members.map((member) => member.fields?.get(name));
    const values = tags.flatMap((tag) => tag?.limits.enum ?? []);
    const readable = tags.every(
      (tag) => tag?.limits.enum && tag.kind === tags[0]?.kind && tag.kind !== "number" && !tag.nullable,
    );
    const omitted = tags.filter((tag) => tag?.optional).length;
    return readable && omitted <= 1 && celName(name) !== undefined && new Set(values).size === values.length;
  });
}

export function mergeVariants(variants: readonly Node[], discriminator: string, report: Report): Node {
  const { node, branches } = widen(
    variants.map((variant) => ({ ...variant, rules: [] })),
    { report },
  );
  const tag = node.fields?.get(discriminator);
  if (!node.fields || !tag) return node;
  node.description = undefined;
  tag.default = variants
    .map((variant) => variant.fields?.get(discriminator)?.default)
    .find((value) => value !== undefined);
  const choose = (some: readonly Node[]) => choiceOf(some, discriminator, tag);

  const inCel = new Set<string>();
  for (const [name, field] of node.fields) {
    if (name === discriminator || !canTestPresence(name, field)) continue;
    inCel.add(name);
    const allowing = variants.filter((variant) => variant.fields?.has(name));
    const requiring = allowing.filter((variant) => !variant.fields?.get(name)?.optional);
    if (field.optional && requiring.length > 0) node.rules.push(requiredRule(name, choose(requiring)));
    if (allowing.length < variants.length) node.rules.push(forbiddenRule(name, choose(allowing)));
  }
  for (const [index, variant] of variants.entries()) {
    node.rules.push(...variant.rules.map((rule) => onlyFor(choose([variant]), rule)));
    const rest = remainder(branches[index] ?? {}, variant, discriminator, inCel);
    if (!isEmpty(rest)) addBranch(node.limits, { anyOf: [rest, { not: selecting(variant, discriminator) }] });
  }
  return node;
}

/** `has()` is false for a null, and does not compile on a field without a type. */
function canTestPresence(name: string, field: Node): boolean {
  return celName(name) !== undefined && !field.nullable && !field.overlay?.nullable && hasCelType(field);
}

function hasCelType(node: Node): boolean {
  if (node.kind === "any" || node.kind === "refused") return false;
  if (node.kind === "opaque")
    return (
      node.overlay?.["x-kubernetes-int-or-string"] ?? /^(string|integer|number|boolean)$/.test(node.overlay?.type ?? "")
    );
  const inner = node.items ?? node.values;
  return !inner || hasCelType(inner);
}

function choiceOf(variants: readonly Node[], discriminator: string, tag: Node): Choice {
  const tags = variants.flatMap((variant) => variant.fields?.get(discriminator) ?? []);
  const values = tags.flatMap((each) => each.limits.enum ?? []);
  const mayBeAbsent = tag.optional && tag.default === undefined;
  const whenAbsent = tags.some((each) => each.optional);
  const test = (subject: string, negated: boolean) => {
    const field = `${subject}.${celName(discriminator)}`;
    const oneOf = celOneOf(field, values, negated);
    if (!mayBeAbsent) return oneOf;
    return whenAbsent === negated ? `(has(${field}) && ${oneOf})` : `(!has(${field}) || ${oneOf})`;
  };
  return {
    is: (subject = "self") => test(subject, false),
    isNot: (subject = "self") => test(subject, true),
    words: `${discriminator} is ${[...values, ...(mayBeAbsent && whenAbsent ? ["left out"] : [])].join(" or ")}`,
    cost: 2 + oneOfCost(values) + (mayBeAbsent ? 3 : 0),
  };
}

function requiredRule(name: string, choice: Choice): Rule {
  return {
    rule: `${choice.isNot()} || has(self.${celName(name)})`,
    message: oneLine(`${name} is required when ${choice.words}`),
    reason: "FieldValueRequired",
    fieldPath: fieldPathOf([name]),
    [COST]: () => choice.cost + 2,
  };
}

function forbiddenRule(name: string, choice: Choice): Rule {
  return {
    rule: `${choice.is()} || !has(self.${celName(name)})`,
    message: oneLine(`${name} is only allowed when ${choice.words}`),
    reason: "FieldValueForbidden",
    fieldPath: fieldPathOf([name]),
    [COST]: () => choice.cost + 3,
  };
}

/** A variant's own rule holds only for that variant, and compares only with an old value of that variant. */
function onlyFor(choice: Choice, rule: Rule): Rule {
  const guards = [choice.isNot(), ...(usesOldSelf(rule) && !rule.optionalOldSelf ? [choice.isNot("oldSelf")] : [])];
  const cost = rule[COST];
  return {
    ...rule,
    // A comment in the rule would swallow the closing bracket.
    rule: `${guards.join(" || ")} || (${rule.rule}${rule.rule.includes("//") ? "\n" : ""})`,
    message: rule.message ?? oneLine(`failed rule: ${rule.rule}`),
    [COST]: cost && ((self) => guards.length * choice.cost + cost(self)),
  };
}

/** What a variant's branch still has to say once the rules and the discriminator's enum have had their turn. */
function remainder(branch: JsonSchema, variant: Node, discriminator: string, inCel: ReadonlySet<string>): JsonSchema {
  const { properties: all = {}, required: needed = [], ...rest } = branch;
  const properties = Object.entries(all).filter(
    ([name]) => name !== discriminator && (variant.fields?.has(name) || !inCel.has(name)),
  );
  const required = needed.filter((name) => name !== discriminator && !inCel.has(name));
  return {
    ...rest,
    ...(properties.length > 0 && { properties: Object.fromEntries(properties) }),
    ...(required.length > 0 && { required }),
  };
}

function selecting(variant: Node, discriminator: string): JsonSchema {
  const tag = variant.fields?.get(discriminator);
  return {
    properties: { [discriminator]: { enum: tag?.limits.enum } },
    ...(!tag?.optional && { required: [discriminator] }),
  };
}
