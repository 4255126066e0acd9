import { formatPath, type Path, type Problem } from "./problem.js";

/** Whether the value is an object that is no array, an instance of a class included. */
export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Whether the value is an object literal or parsed JSON, from this realm or another. */
export function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== "object" || value === null) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === Object.prototype || prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** Deeper than any real object, and shallow enough that a cycle ends in a problem before it ends the stack. */
export const MAX_DEPTH = 200;

const CYCLE = "contains itself, which JSON cannot express.";

/** A copy without `undefined` fields. Whatever JSON would drop or change in silence is added to `problems`. */
export function toJson(value: unknown, path: Path, problems: Problem[]): unknown {
  const ancestors = new Set<unknown>();
  const refuse = (at: Path, message: string): undefined => void problems.push({ path: formatPath(at), message });

  function copy(node: unknown, at: Path): unknown {
    if (node === null || typeof node === "string" || typeof node === "boolean" || Number.isFinite(node)) return node;
    if (!Array.isArray(node) && !isPlainObject(node)) return refuse(at, whyNotJson(node));
    if (ancestors.has(node)) return refuse(at, CYCLE);
    if (ancestors.size >= MAX_DEPTH) return refuse(at, `is nested more than ${MAX_DEPTH} levels deep.`);
    ancestors.add(node);
    const result = Array.isArray(node)
      ? Array.from(node, (item, index) => copy(item, [...at, index]))
      : Object.fromEntries(definedEntries(node).map(([key, item]) => [key, copy(item, [...at, key])]));
    ancestors.delete(node);
    return result;
  }
  return copy(value, path);
}

/** Each place where plain data leads back to itself. */
export function cyclesIn(value: unknown, path: Path): Problem[] {
  const problems: Problem[] = [];
  toJson(value, path, problems);
  return problems.filter(({ message }) => message === CYCLE);
}

/** The fields that JSON would write. */
export function definedEntries(object: Record<string, unknown>): [string, unknown][] {
  return Object.entries(object).filter(([, value]) => value !== undefined);
}

function whyNotJson(value: unknown): string {
  if (value === undefined) return "is undefined, which JSON cannot express here. Leave it out.";
  if (typeof value === "number") return "is NaN or infinite, which JSON cannot express. Give a finite number.";
  if (value instanceof Date) return "is a Date, which JSON cannot express. Give its toISOString().";
  const what = typeof value === "object" ? `an instance of ${value?.constructor?.name}` : `a ${typeof value}`;
  return `is ${what}, which JSON cannot express. Give a plain object, an array, a string, a number or a boolean.`;
}
