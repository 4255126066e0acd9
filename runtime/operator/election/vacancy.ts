import type { Lease } from "./lease.js";

/**
 * Judges when a Lease may be taken, by when we last saw its record change on our own clock. The times written in the
 * record are another machine's, and are only ever compared for equality.
 */
export class Vacancy {
  readonly #ownDuration: number;
  #last: { record: string; uid: string | undefined; duration: number } | undefined;
  #orphanedUntil = 0;
  #from = Number.POSITIVE_INFINITY;

  constructor(ownDuration: number) {
    this.#ownDuration = ownDuration;
  }

  /** The time from which the Lease, as last seen, is free. */
  get from(): number {
    return this.#from;
  }

  /** Takes what a read answered at `now`, and tells whether the record has changed. */
  observe(lease: Lease | undefined, now: number): boolean {
    const last = this.#last;
    const uid = lease?.metadata.uid;
    const record = JSON.stringify([uid, lease?.spec]);
    if (record === last?.record) return false;
    const held = Boolean(lease?.spec?.holderIdentity);
    const duration = (held && (lease?.spec?.leaseDurationSeconds ?? 0) * 1000) || this.#ownDuration;
    // Deleting a Lease does not stop its holder, who may have renewed it a moment before.
    if (last?.uid !== undefined && last.uid !== uid) this.#orphanedUntil = now + last.duration;
    // Whoever holds the new one is that holder, or has waited for it as we would.
    if (held) this.#orphanedUntil = 0;
    this.#from = held ? now + duration : Math.max(now, this.#orphanedUntil);
    this.#last = { record, uid, duration };
    return true;
  }
}
