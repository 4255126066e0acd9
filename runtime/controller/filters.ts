import type { KubeObject } from "../../schema/object.js";
import { type LabelSelector, parseSelector } from "../../schema/selector.js";

/** A change to one object. At start-up and at a resync, each object is offered as `added`. */
export interface FilterEvent<T = KubeObject> {
  /** What happened. An object that was replaced under its name is `deleted`, then `added`. */
  type: "added" | "updated" | "deleted";
  /** The new state, or the last one of a deleted object. */
  object: T;
  /** The state before an update. */
  previous?: T | undefined;
}

/** Whether an event leads to a pass. */
export type Filter<T = KubeObject> = (event: FilterEvent<T>) => boolean;

/** The usual filters. In a list, all must pass. */
export const filters = {
  /** Passes events of objects that have this annotation. */
  hasAnnotation(key: string): Filter {
    return ({ object }) => annotationOf(object, key) !== undefined;
  },

  /** Passes events of objects that the selector matches. */
  hasLabel(selector: LabelSelector): Filter {
    const parsed = parseSelector(selector);
    return ({ object }) => parsed.matches(object.metadata.labels);
  },

  /** Passes an update that sets, changes or removes the annotation, an add that has it, and every delete. */
  annotationChanged(key: string): Filter {
    return ({ type, object, previous }) =>
      type === "deleted" || annotationOf(object, key) !== annotationOf(previous, key);
  },

  /** Drops updates that leave `metadata.generation` as it was, such as those of the status, labels or annotations. */
  generationChanged(): Filter {
    return ({ type, object, previous }) =>
      type !== "updated" || object.metadata.generation !== previous?.metadata.generation;
  },

  /** Drops `deleted` events. The update that sets a deletion timestamp still passes. */
  skipDeletion(): Filter {
    return ({ type }) => type !== "deleted";
  },
} as const;

export function annotationOf(object: KubeObject | undefined, key: string): string | undefined {
  const annotations = object?.metadata.annotations;
  return annotations && Object.hasOwn(annotations, key) ? annotations[key] : undefined;
}
