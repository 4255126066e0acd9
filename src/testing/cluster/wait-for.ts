import { setTimeout as sleep } from "node:timers/promises";
import { failureOf, type Program } from "./sandbox.js";

const patience = 120_000;

/**
 * Polls until the check passes. A check that throws has not passed yet, and its last error explains a timeout.
 * Fails at once when one of the programs ends.
 */
export async function waitFor(
  what: string,
  check: () => Promise<boolean>,
  programs: readonly Program[] = [],
): Promise<void> {
  const deadline = performance.now() + patience;
  for (;;) {
    let cause: unknown;
    const passed = await check().catch((error: unknown) => {
      cause = error;
      return false;
    });
    const dead = programs.find((program) => program.ended !== undefined);
    if (dead) throw failureOf(dead);
    if (passed) return;
    if (performance.now() > deadline) {
      const reason = cause instanceof Error ? `: ${cause.message}` : ".";
      throw new Error(`Waited ${patience / 1000} s in vain for ${what}${reason}`, { cause });
    }
    await sleep(50);
  }
}
