import type { Attributes, BatchObservableResult, Counter, Histogram, Meter, UpDownCounter } from "@opentelemetry/api";
import { DURATION_BOUNDS } from "./providers.js";

export type OutcomeLabel = "success" | "error" | "panic";

/** What the gauges show, read when an SDK collects. Times are in milliseconds. */
export interface ControllerReadings {
  leading: boolean;
  /** How long each pass in flight has run. */
  unfinished: number[];
  /** By resource, the time since its watch last showed life. */
  watchAges: Map<string, number>;
}

const PREFIX = "kubezod.controller";

/** One controller's instruments. No point names an object, so their number does not grow with the cluster. */
export class ControllerMetrics {
  readonly #attributes: Attributes;
  readonly #byOutcome: Record<OutcomeLabel, Attributes>;
  readonly #depth: UpDownCounter;
  readonly #adds: Counter;
  readonly #waited: Histogram;
  readonly #passes: Histogram;
  /** Stops the gauges. */
  readonly close: () => void;

  constructor(meter: Meter, controller: string, read: () => ControllerReadings) {
    const attributes = { [`${PREFIX}.name`]: controller };
    const ending = (outcome: OutcomeLabel): Attributes => ({ ...attributes, [`${PREFIX}.reconcile.outcome`]: outcome });
    const histogram = (name: string, description: string): Histogram =>
      meter.createHistogram(`${PREFIX}.${name}`, {
        description,
        unit: "s",
        advice: { explicitBucketBoundaries: DURATION_BOUNDS },
      });

    this.#attributes = attributes;
    this.#byOutcome = { success: ending("success"), error: ending("error"), panic: ending("panic") };
    this.#depth = meter.createUpDownCounter(`${PREFIX}.queue.depth`, {
      description: "Objects waiting for a worker.",
      unit: "{object}",
    });
    this.#adds = meter.createCounter(`${PREFIX}.queue.adds`, {
      description: "Times that an object began to wait for a worker.",
      unit: "{object}",
    });
    this.#waited = histogram("queue.duration", "How long an object waited for a worker.");
    this.#passes = histogram("reconcile.duration", "How long a pass took.");
    this.close = observeGauges(meter, attributes, read);
    this.#depth.add(0, attributes);
  }

  queued(): void {
    this.#adds.add(1, this.#attributes);
    this.#depth.add(1, this.#attributes);
  }

  taken(waited: number): void {
    this.#depth.add(-1, this.#attributes);
    this.#waited.record(waited / 1000, this.#attributes);
  }

  dropped(count: number): void {
    this.#depth.add(-count, this.#attributes);
  }

  passEnded(outcome: OutcomeLabel, took: number): void {
    this.#passes.record(took / 1000, this.#byOutcome[outcome]);
  }
}

function observeGauges(meter: Meter, attributes: Attributes, read: () => ControllerReadings): () => void {
  const gauge = (name: string, unit: string, description: string) =>
    meter.createObservableGauge(`${PREFIX}.${name}`, { description, unit });
  const total = gauge("reconcile.unfinished_duration", "s", "How long the passes in flight have run, summed.");
  const longest = gauge("reconcile.longest_unfinished_duration", "s", "How long the oldest pass in flight has run.");
  const leader = gauge("leader", "{replica}", "1 while this replica holds the controller's Lease, else 0.");
  const watchAge = gauge("watch.age", "s", "Time since a watch last showed a sign of life.");
  const gauges = [total, longest, leader, watchAge];

  const observe = (result: BatchObservableResult): void => {
    const { leading, unfinished, watchAges } = read();
    result.observe(total, unfinished.reduce((sum, each) => sum + each, 0) / 1000, attributes);
    result.observe(longest, unfinished.reduce((most, each) => Math.max(most, each), 0) / 1000, attributes);
    result.observe(leader, leading ? 1 : 0, attributes);
    for (const [resource, age] of watchAges) {
      result.observe(watchAge, age / 1000, { ...attributes, [`${PREFIX}.watch.resource`]: resource });
    }
  };
  meter.addBatchObservableCallback(observe, gauges);
  return () => meter.removeBatchObservableCallback(observe, gauges);
}
