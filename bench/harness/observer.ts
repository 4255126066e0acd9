import type { Client } from "../../runtime/client/client.js";
import { waitFor } from "../../src/testing/cluster/wait-for.js";
import { isSettled, nameAt, namespace, type Widget, Widgets } from "./workload.js";

/** One watch on the Widgets, which is all that the harness asks of the server while a contestant is timed. */
export class Observer {
  readonly #client: Client;
  readonly #size: number;
  readonly #widgets = new Map<string, Widget>();
  readonly #unsettled = new Set<string>();
  readonly #checks = new Set<() => void>();
  readonly #stop = new AbortController();
  #edits = 0;

  private constructor(client: Client, size: number) {
    this.#client = client;
    this.#size = size;
  }

  /** Resolves once it has seen so many Widgets. */
  static async start(client: Client, size: number): Promise<Observer> {
    const observer = new Observer(client, size);
    const whole = waitFor(`the benchmark's watch to see ${size} Widgets`, async () => observer.#widgets.size === size);
    await Promise.race([observer.#follow(), whole]).catch((error: unknown) => {
      observer.stop();
      throw error;
    });
    return observer;
  }

  get widgets(): Widget[] {
    return [...this.#widgets.values()];
  }

  /** Resolves with the time at which every status is right. */
  settled(): Promise<number> {
    return this.#when(() => this.#unsettled.size === 0);
  }

  /** Changes a Widget, and resolves with the milliseconds from sending the edit to seeing its status. */
  async edit(): Promise<number> {
    // A prime stride spreads the edits over the whole list, and so over the whole of a backlog.
    const name = nameAt((++this.#edits * 7919) % this.#size);
    const generation = this.#widgets.get(name)?.metadata.generation ?? 0;
    const answered = this.#when(() => (this.#widgets.get(name)?.status?.observedGeneration ?? 0) > generation);
    const sent = performance.now();
    await this.#client.patch(Widgets, { namespace, name }, { spec: { replicas: this.#edits + 1 } });
    return (await answered) - sent;
  }

  stop(): void {
    this.#stop.abort();
  }

  async #follow(): Promise<void> {
    for await (const { object } of this.#client.watch(Widgets, { signal: this.#stop.signal })) {
      const { name } = object.metadata;
      this.#widgets.set(name, object);
      if (isSettled(object)) this.#unsettled.delete(name);
      else this.#unsettled.add(name);
      for (const check of this.#checks) check();
    }
  }

  #when(holds: () => boolean): Promise<number> {
    return new Promise((resolve) => {
      const check = (): void => {
        if (!holds()) return;
        this.#checks.delete(check);
        resolve(performance.now());
      };
      this.#checks.add(check);
      check();
    });
  }
}
