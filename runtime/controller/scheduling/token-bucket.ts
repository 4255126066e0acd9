/** Allows `burst` things at once, and one more for every `interval` milliseconds that pass. */
export class TokenBucket {
  readonly #burst: number;
  readonly #interval: number;
  /** When the bucket will be full again. */
  #fullAt = 0;

  constructor(burst: number, interval: number) {
    this.#burst = burst;
    this.#interval = interval;
  }

  /** Takes a token and returns 0, or takes none and returns the milliseconds until there is one. */
  take(): number {
    const now = performance.now();
    const fullAt = Math.max(this.#fullAt, now);
    const wait = fullAt - now - (this.#burst - 1) * this.#interval;
    if (wait > 0) return wait;
    this.#fullAt = fullAt + this.#interval;
    return 0;
  }
}
