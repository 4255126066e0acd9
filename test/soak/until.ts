import { setTimeout as sleep } from "node:timers/promises";

/** The run could not go on: something that must happen did not. */
export class Stall extends Error {}

/** Past the 45 s that a dead connection may go unnoticed and the 60 s of a request's deadline, with room for load. */
export const PATIENCE = 100_000;

/** Polls until `look` finds something. */
export async function until<T>(what: string, look: () => T | undefined | false): Promise<T> {
  const deadline = performance.now() + PATIENCE;
  for (;;) {
    const found = look();
    if (found !== undefined && found !== false) return found;
    if (performance.now() > deadline) {
      throw new Stall(`waited ${PATIENCE / 1000} s in vain for ${what}`);
    }
    await sleep(25);
  }
}
