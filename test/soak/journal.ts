/** CLOCK_MONOTONIC in milliseconds, which all processes of one machine share. */
export function now(): number {
  return Number(process.hrtime.bigint() / 1000n) / 1000;
}

export interface Footprint {
  /** Bytes, after a full collection. */
  heap: number;
  sockets: number;
  listeners: number;
}

export interface PassBegan {
  type: "pass began";
  pass: number;
  step: "reconcile" | "cleanup";
  name: string;
  uid: string;
  generation: number;
  /** `status.begun` as the pass was handed it. */
  begun: number;
}

/** What is noted of a replica's life. All but the exit are its own lines on stdout. */
export type Note =
  | PassBegan
  | { type: "pass ended"; pass: number; ok: boolean }
  | { type: "saved"; uid: string; begun: number }
  | { type: "write"; id: string; request: string }
  | { type: "renewed"; sent: number }
  | { type: "releasing" }
  | { type: "pausing" }
  | { type: "log"; level: string; message: string; error: string }
  | ({ type: "footprint" } & Footprint)
  | { type: "exited"; how: string };

/** `by` counts processes from 1, so a restarted replica is a new one. */
export type Entry = Note & { at: number; by: number };

export function entriesOf<Type extends Entry["type"]>(
  journal: readonly Entry[],
  type: Type,
): Extract<Entry, { type: Type }>[] {
  return journal.filter((entry): entry is Extract<Entry, { type: Type }> => entry.type === type);
}
