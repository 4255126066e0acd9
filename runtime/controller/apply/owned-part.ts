import { isPlainObject } from "../../../schema/json.js";
import type { WireObject } from "../../../schema/object.js";
import { type Applier, entryOf, type Fields, fieldsOf, ownedItems, stepsOf } from "./fields.js";

/** What is left of one manager's last apply. */
export interface OwnedPart {
  /** The object's values at the fields that the manager owns. */
  readonly value: Record<string, unknown>;
  readonly fields: Fields;
  /** False when an owned field has no value, or the fields are named in another version. */
  readonly whole: boolean;
}

export function ownedPart(live: WireObject, applier: Applier): OwnedPart {
  const entry = entryOf(live, applier);
  const fields = fieldsOf(entry);
  const others = (live.metadata.managedFields ?? []).filter((other) => other !== entry).map(fieldsOf);
  const path: string[] = [];
  let whole = entry === undefined || entry.apiVersion === live.apiVersion;

  function descend(value: unknown, parent: Fields, step: string): unknown {
    path.push(step);
    const result = project(value, parent[step] ?? {});
    path.pop();
    return result;
  }

  function projectFields(record: Record<string, unknown>, node: Fields): Record<string, unknown> {
    const steps = stepsOf(node);
    const present = steps.filter((step) => step.startsWith("f:") && Object.hasOwn(record, step.slice(2)));
    whole &&= present.length === steps.length;
    return Object.fromEntries(present.map((step) => [step.slice(2), descend(record[step.slice(2)], node, step)]));
  }

  function project(value: unknown, node: Fields): unknown {
    const steps = stepsOf(node).length;
    if (!Array.isArray(value) && !isPlainObject(value)) {
      whole &&= steps === 0;
      return value;
    }
    // A leaf is an atomic value, unless someone owns what is inside: then we applied it empty.
    if (steps === 0 && !others.some((other) => ownsInside(other, path))) return value;
    if (!Array.isArray(value)) return projectFields(value, node);
    const items = ownedItems(value, node);
    whole &&= items.length === steps;
    return items.map(({ index, step }) => descend(value[index], node, step));
  }

  const value = projectFields(live, fields);
  return { value, fields, whole };
}

function ownsInside(fields: Fields, path: readonly string[]): boolean {
  return stepsOf(path.reduce<Fields | undefined>((node, step) => node?.[step], fields)).length > 0;
}
