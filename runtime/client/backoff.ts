import { type Duration, parseDuration } from "../../schema/duration.js";

/** The shape of a {@link backoff}. */
export interface BackoffOptions {
  /** The wait of attempt 0. */
  initial: Duration;
  /** No wait is longer. */
  max: Duration;
  /** What each attempt multiplies the wait by; up to 1, it never grows. Default: 2. */
  factor?: number | undefined;
}

/**
 * Gives the milliseconds to wait before an attempt, with no jitter.
 *
 * @example
 * const wait = backoff({ initial: "1s", max: "1m", factor: 2 });
 * wait(3); // 8000
 */
export function backoff({ initial, max, factor = 2 }: BackoffOptions): (attempt: number) => number {
  const [first, longest] = [parseDuration(initial), parseDuration(max)];
  if (first < 0 || longest < 0) throw new Error("The initial and max of a backoff cannot be negative.");
  if (typeof factor !== "number" || Number.isNaN(factor)) throw new Error("The factor of a backoff must be a number.");
  const grows = factor > 1 && first > 0;
  return (attempt) => Math.min(longest, grows && attempt > 0 ? first * factor ** attempt : first);
}
