import { createHash } from "node:crypto";

/** Choices that depend on nothing but the seed and the name of the stream. */
export class Random {
  readonly #prefix: string;
  #drawn = 0;

  constructor(seed: number, stream: string) {
    this.#prefix = `${seed} ${stream}`;
  }

  /** A whole number from 0 up to, but not including, `bound`. */
  below(bound: number): number {
    return (
      createHash("sha256")
        .update(`${this.#prefix} ${this.#drawn++}`)
        .digest()
        .readUInt32BE() % bound
    );
  }

  shuffled<T>(items: readonly T[]): T[] {
    const rest = [...items];
    return items.flatMap(() => rest.splice(this.below(rest.length), 1));
  }
}
