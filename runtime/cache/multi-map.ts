/** A set of strings for each key. Most keys have one, which is kept without a Set around it. */
export class MultiMap {
  readonly #values = new Map<string, string | Set<string>>();

  get size(): number {
    return this.#values.size;
  }

  add(key: string, value: string): void {
    const present = this.#values.get(key);
    if (present === undefined) this.#values.set(key, value);
    else if (typeof present !== "string") present.add(value);
    else if (present !== value) this.#values.set(key, new Set([present, value]));
  }

  delete(key: string, value: string): void {
    const present = this.#values.get(key);
    const emptied = typeof present === "object" ? present.delete(value) && present.size === 0 : present === value;
    if (emptied) this.#values.delete(key);
  }

  get(key: string): Iterable<string> {
    const present = this.#values.get(key);
    return typeof present === "string" ? [present] : (present ?? []);
  }

  count(key: string): number {
    const present = this.#values.get(key);
    return typeof present === "string" ? 1 : (present?.size ?? 0);
  }
}
