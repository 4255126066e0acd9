import { isPlainObject } from "../../../schema/json.js";
import { type Fields, ownedItems, stepsOf } from "./fields.js";
import type { Desired } from "./necessity.js";

/**
 * A map or list that an apply would leave with nothing in it. The server turns such a value to null, which a custom
 * resource refuses or loses.
 */
export interface Emptied {
  readonly inDesired: readonly (string | number)[];
  /** A JSON pointer into the live object. */
  readonly pointer: string;
  readonly empty: object;
}

export function findEmptied(desired: unknown, live: unknown, fields: Fields | undefined): Emptied[] {
  const owned = stepsOf(fields).length;
  if (fields === undefined || owned === 0 || typeof desired !== "object" || desired === null) return [];
  if (Object.keys(desired).length === 0) {
    const allOurs = typeof live === "object" && live !== null && Object.keys(live).length <= owned;
    return allOurs ? [{ inDesired: [], pointer: "", empty: desired }] : [];
  }
  if (Array.isArray(desired) && Array.isArray(live)) {
    const liveIndexes = new Map(ownedItems(live, fields).map(({ step, index }) => [step, index]));
    return ownedItems(desired, fields).flatMap(({ step, index }) => {
      const at = liveIndexes.get(step);
      return at === undefined ? [] : below(index, at, findEmptied(desired[index], live[at], fields[step]));
    });
  }
  if (!isPlainObject(desired) || !isPlainObject(live)) return [];
  return Object.keys(desired).flatMap((key) =>
    below(key, key, findEmptied(desired[key], live[key], fields[`f:${key}`])),
  );
}

/** A copy that leaves out each emptied value, and each object that would be empty without it. */
export function withoutEmptied(desired: Desired, emptied: readonly Emptied[]): Desired {
  const copy = structuredClone(desired);
  for (const { inDesired } of emptied) remove(copy, inDesired);
  return copy;
}

/** One step of a JSON pointer. */
export function pointerStep(name: string | number): string {
  return `/${String(name).replaceAll("~", "~0").replaceAll("/", "~1")}`;
}

function remove(parent: unknown, [step, ...rest]: Emptied["inDesired"]): void {
  if (Array.isArray(parent)) remove(parent[Number(step)], rest);
  if (!isPlainObject(parent) || step === undefined) return;
  const child = parent[step];
  remove(child, rest);
  if (typeof child === "object" && child !== null && Object.keys(child).length === 0) delete parent[step];
}

function below(inDesired: string | number, inLive: string | number, found: Emptied[]): Emptied[] {
  if (found.length === 0) return found;
  return found.map((each) => ({
    inDesired: [inDesired, ...each.inDesired],
    pointer: pointerStep(inLive) + each.pointer,
    empty: each.empty,
  }));
}
