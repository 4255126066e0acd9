import type { JsonSchema } from "../json-schema.js";
import { byteLength } from "./size.js";
import { celDouble, celOneOf, celString } from "./syntax.js";

/** One thing that a scalar must satisfy, in CEL and in words. */
export interface Predicate {
  readonly cel: string;
  /** Completes "must …". */
  readonly words: string;
  /** Given the subject's largest size, and leaving out the cost of reading the subject, which is read once. */
  cost(size: number): number;
}

/**
 * A scalar's limits as CEL, for the places that a CRD's keywords do not reach: a map's keys and a tuple's positions.
 * Undefined if they hold something that this cannot say.
 */
export function predicatesOf(limits: JsonSchema, kind: string, subject: string): Predicate[] | undefined {
  // Each format that the front ends write has a pattern or bounds beside it that say the same.
  const { enum: values, minLength, maxLength, pattern, minimum, maximum, multipleOf, allOf, ...others } = limits;
  const { exclusiveMinimum, exclusiveMaximum, format, anyOf, not, ...unknown } = others;
  if (Object.keys(unknown).length > 0 || (format && kind === "string" && !pattern)) return undefined;
  if (kind === "number" && (values || multipleOf !== undefined)) return undefined;

  const number = kind === "number" ? celDouble : String;
  const predicates: Predicate[] = [];
  const add = (cel: string, words: string, cost: Predicate["cost"] = () => 2) => predicates.push({ cel, words, cost });
  if (values) add(celOneOf(subject, values), `be ${values.join(" or ")}`, () => oneOfCost(values));
  if (minLength) add(`size(${subject}) >= ${minLength}`, `have at least ${minLength} characters`);
  if (maxLength !== undefined) add(`size(${subject}) <= ${maxLength}`, `have at most ${maxLength} characters`);
  if (pattern !== undefined) {
    const cost = (size: number) => Math.ceil((size + 1) / 10) * Math.ceil(pattern.length / 4);
    add(`${subject}.matches(${celString(pattern)})`, `match ${pattern}`, cost);
  }
  if (minimum !== undefined) {
    const [operator, words] = exclusiveMinimum ? [">", "greater than"] : [">=", "at least"];
    add(`${subject} ${operator} ${number(minimum)}`, `be ${words} ${minimum}`);
  }
  if (maximum !== undefined) {
    const [operator, words] = exclusiveMaximum ? ["<", "less than"] : ["<=", "at most"];
    add(`${subject} ${operator} ${number(maximum)}`, `be ${words} ${maximum}`);
  }
  if (multipleOf !== undefined) add(`${subject} % ${multipleOf} == 0`, `be a multiple of ${multipleOf}`);
  for (const branch of allOf ?? []) {
    const more = predicatesOf(branch, kind, subject);
    if (!more) return undefined;
    predicates.push(...more);
  }
  if (not) {
    const refused = asOne(predicatesOf(not, kind, subject));
    if (!refused) return undefined;
    add(`!(${refused.cel})`, `not ${refused.words}`, (size) => 1 + refused.cost(size));
  }
  if (anyOf) {
    const choices = anyOf.flatMap((branch) => asOne(predicatesOf(branch, kind, subject)) ?? []);
    const either = choices.length === anyOf.length ? asOne(choices, "or") : undefined;
    if (!either) return undefined;
    predicates.push(either);
  }
  return predicates;
}

/** The most that reading the subject costs. */
const READ_COST = 3;

/** Undefined if there is nothing to join. */
function asOne(parts: readonly Predicate[] | undefined, word: "and" | "or" = "and"): Predicate | undefined {
  if (!parts || parts.length < 2) return parts?.[0];
  return {
    cel: `(${parts.map((part) => part.cel).join(word === "and" ? " && " : " || ")})`,
    words: parts.map((part) => part.words).join(` ${word} `),
    cost: (size) => parts.reduce((sum, part) => sum + READ_COST + part.cost(size), 0),
  };
}

/** The cost of `celOneOf`, leaving out the subject's. */
export function oneOfCost(values: readonly unknown[]): number {
  return values.length === 1 ? Math.max(1, Math.ceil(byteLength(values[0]) / 10)) : 11 + values.length;
}
