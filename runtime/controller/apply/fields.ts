import { isPlainObject } from "../../../schema/json.js";
import type { KubeObject, ManagedFieldsEntry } from "../../../schema/object.js";

/** A `fieldsV1` tree. `f:name` is a field, `k:{…}` an item of a list-map, `v:…` one of a set, `.` the node itself. */
export interface Fields {
  readonly [step: string]: Fields | undefined;
}

/** Who applies, and to which part of an object. */
export interface Applier {
  readonly manager: string;
  readonly subresource?: "status" | undefined;
}

/** Who owns what at one node. */
export interface Owners {
  readonly ours: Fields | undefined;
  readonly others: readonly Fields[];
}

export function entryOf({ metadata }: KubeObject, { manager, subresource }: Applier): ManagedFieldsEntry | undefined {
  return metadata.managedFields?.find(
    (entry) => entry.manager === manager && entry.operation === "Apply" && entry.subresource === subresource,
  );
}

export function ownersOf(object: KubeObject, applier: Applier): Owners & { readonly ours: Fields } {
  const entry = entryOf(object, applier);
  const others = (object.metadata.managedFields ?? []).filter((other) => other !== entry);
  return { ours: fieldsOf(entry), others: others.map(fieldsOf) };
}

export function below({ ours, others }: Owners, step: string): Owners {
  return {
    ours: ours?.[step],
    others: others.length > 0 ? others.flatMap<Fields>((other) => other[step] ?? []) : others,
  };
}

function fieldsOf(entry: ManagedFieldsEntry | undefined): Fields {
  return (entry?.fieldsV1 ?? {}) as Fields;
}

export function stepsOf(fields: Fields | undefined): string[] {
  return Object.keys(fields ?? {}).filter((step) => step !== ".");
}

/** The items of a list that the steps of `fields` name, in the list's order. */
export function ownedItems(list: readonly unknown[], fields: Fields): { index: number; step: string }[] {
  const keys = stepsOf(fields)
    .filter((step) => step.startsWith("k:") || step.startsWith("v:"))
    .map((step): [string, unknown] => [step, JSON.parse(step.slice(2))]);
  const names = new Set(keys.flatMap(([step, key]) => (step[0] === "k" && isPlainObject(key) ? Object.keys(key) : [])));
  // Written again on both sides, because Go escapes and orders JSON in its own way.
  const identify = (item: unknown): string =>
    JSON.stringify(names.size > 0 && isPlainObject(item) ? [...names].map((name) => item[name]) : item, sortKeys);
  const steps = new Map(keys.map(([step, key]) => [identify(key), step]));
  return list.flatMap((item, index) => {
    const step = steps.get(identify(item));
    return step === undefined ? [] : [{ index, step }];
  });
}

function sortKeys(_name: string, value: unknown): unknown {
  return isPlainObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
}
