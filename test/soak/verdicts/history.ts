import { type Entry, entriesOf, type PassBegan } from "../journal.js";
import { seconds } from "./verdict.js";

type Pass = PassBegan & { by: number; at: number; until: number; ok: boolean };

/** Finds what should never have happened, in the journals of all processes laid on their one clock. */
export class History {
  readonly #journal: Entry[];
  readonly #duration: number;
  /** In order, and each cut off where its replica's Lease ran out: nothing can stop the code of a paused process. */
  readonly #passes: Pass[];

  constructor(journal: readonly Entry[], leaseDuration: number) {
    this.#journal = journal.toSorted((a, b) => a.at - b.at);
    this.#duration = leaseDuration;
    const expiries = new Map(entriesOf(this.#journal, "renewed").map(({ by, sent }) => [by, sent + leaseDuration]));
    const endings = new Map(entriesOf(this.#journal, "pass ended").map((end) => [`${end.by} ${end.pass}`, end]));
    const lastWords = new Map(this.#journal.filter(({ type }) => type !== "exited").map(({ by, at }) => [by, at]));
    this.#passes = entriesOf(this.#journal, "pass began").flatMap((began) => {
      const expiry = expiries.get(began.by) ?? Number.POSITIVE_INFINITY;
      const ending = endings.get(`${began.by} ${began.pass}`);
      const until = Math.min(ending?.at ?? lastWords.get(began.by) ?? began.at, expiry);
      return began.at < expiry ? { ...began, until, ok: ending?.ok ?? false } : [];
    });
  }

  /** Writes that were put on the wire by a replica whose Lease had run out, been released or been taken. */
  unfencedWrites(): string[] {
    const found: string[] = [];
    const released = new Set<number>();
    let holder: { by: number; sent: number } | undefined;
    const lastRenewals = new Map<number, number>();
    for (const entry of this.#journal) {
      if (entry.type === "releasing") released.add(entry.by);
      if (entry.type === "renewed") {
        lastRenewals.set(entry.by, entry.sent);
        // A process that wakes may read the answer to a renewal of long ago.
        if (!holder || entry.sent > holder.sent) holder = entry;
      }
      if (entry.type !== "write") continue;
      const age = entry.at - (lastRenewals.get(entry.by) ?? Number.NEGATIVE_INFINITY);
      if (holder?.by === entry.by && age < this.#duration && !released.has(entry.by)) continue;
      const state = released.has(holder?.by ?? 0) ? "released" : `held by replica ${holder?.by}`;
      found.push(`replica ${entry.by} sent ${entry.request} ${seconds(age)} after its last renewal (Lease ${state})`);
    }
    return found;
  }

  overlaps(): string[] {
    const latest = new Map<string, Pass>();
    return this.#passes.flatMap((pass) => {
      const earlier = latest.get(pass.name);
      if (!earlier || pass.until > earlier.until) latest.set(pass.name, pass);
      if (!earlier || earlier.until <= pass.at) return [];
      return `replica ${pass.by} began a pass over ${pass.name} during one by replica ${earlier.by}`;
    });
  }

  /** Passes that were handed an object older than a write that had been answered, to whichever replica. */
  staleReads(): string[] {
    const saved = new Map<string, number>();
    const cleaned = new Set<string>();
    const found: string[] = [];
    for (const entry of [...entriesOf(this.#journal, "saved"), ...this.#passes].sort((a, b) => a.at - b.at)) {
      const known = saved.get(entry.uid) ?? 0;
      if (entry.type === "saved") saved.set(entry.uid, Math.max(known, entry.begun));
      else if (entry.step === "cleanup") cleaned.add(entry.uid);
      else if (cleaned.has(entry.uid)) found.push(`replica ${entry.by} reconciled ${entry.name} after its cleanup`);
      else if (entry.begun < known) found.push(`replica ${entry.by} saw ${entry.name} at ${entry.begun}, not ${known}`);
    }
    return found;
  }

  /** Deleted objects that were reconciled, and so may have left something behind, but never cleaned up. */
  missedCleanups(deleted: ReadonlySet<string>): string[] {
    const cleaned = new Set(this.#passes.filter(({ step, ok }) => step === "cleanup" && ok).map(({ uid }) => uid));
    const missed = this.#passes.filter(({ uid }) => deleted.has(uid) && !cleaned.has(uid));
    return [...new Set(missed.map(({ name, uid }) => `cleanup never ran for ${name} (${uid})`))];
  }
}
