import type { JsonSchema, ValidationRule } from "../json-schema.js";

/** Marks a rule that kubezod wrote. A symbol, so that it never reaches the JSON. */
export const COST = Symbol("cost");

/** An upper bound on the server's estimate for one evaluation, given the schema that the rule ends up on. */
export type Cost = (self: JsonSchema) => number;

export interface Rule extends ValidationRule {
  [COST]?: Cost;
}

export function usesOldSelf(rule: ValidationRule): boolean {
  const code = rule.rule.replace(
    /'''[\s\S]*?'''|"""[\s\S]*?"""|[rR]'[^']*'|[rR]"[^"]*"|'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|\/\/.*/g,
    "",
  );
  return /(?<![.\w])oldSelf\b/.test(code);
}
