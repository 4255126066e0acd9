import { COST, type Rule } from "../cel/rule.js";
import { mostInRequest } from "../cel/size.js";
import { type JsonSchema, valuesOf } from "../json-schema.js";
import type { Report } from "../node.js";
import type { Place } from "./places.js";

const RULE_BUDGET = 10_000_000;
const SCHEMA_BUDGET = 100_000_000;

/** Holds the rules that kubezod wrote to the server's cost budget. The cost of a user's rule is the server's to judge. */
export function checkCost(places: readonly Place[], report: Report): void {
  const costs = places.flatMap((place) => {
    const rules: Rule[] = place.schema["x-kubernetes-validations"] ?? [];
    const each = rules.map((rule) => estimate(rule, place));
    return each.some((cost) => cost > 0) ? [{ place, most: Math.max(...each), sum: each.reduce((a, b) => a + b) }] : [];
  });
  let total = costs.reduce((sum, cost) => sum + cost.sum, 0);
  for (const { place, most, sum } of costs.sort((a, b) => b.sum - a.sum)) {
    if (most <= RULE_BUDGET && total <= SCHEMA_BUDGET) continue;
    report(place.path, `the CEL rules that enforce this are over the server's cost budget. ${advice(place)}`);
    total -= sum;
  }
}

/** The cost of one evaluation, times the most evaluations that one object can need. */
export function estimate(rule: Rule, { schema, containers }: Place): number {
  const count = containers.reduce((product, place) => product * (boundOf(place.schema) ?? Infinity), 1);
  return (rule[COST]?.(schema) ?? 0) * (Number.isFinite(count) ? count : mostInRequest(schema));
}

function advice({ path, schema, containers }: Place): string {
  const items = schema.items ? [{ path: `${path}[]`, schema: schema.items }] : [];
  const sized = [...containers, { path, schema }, ...items.filter((item) => item.schema.type === "string")].filter(
    (place) => place.schema.items || valuesOf(place.schema) || (place.schema.type === "string" && !place.schema.enum),
  );
  const name = (place: { path: string; schema: JsonSchema }) => {
    if (valuesOf(place.schema)) return `k8s.entries({ max }) on ${place.path} (maxProperties)`;
    return `.max() on ${place.path} (${place.schema.items ? "maxItems" : "maxLength"})`;
  };
  const open = sized.filter((place) => boundOf(place.schema) === undefined);
  if (open.length > 0) return `Add ${open.map(name).join(" and ")}.`;
  return sized.length > 0 ? `Lower ${sized.map(name).join(" or ")}.` : "Use fewer of them.";
}

function boundOf(schema: JsonSchema): number | undefined {
  if (schema.type === "string") return schema.maxLength;
  return schema.items ? schema.maxItems : schema.maxProperties;
}
