/** `change` is what someone is waiting for; `backlog` is start-up and resync. */
export type Lane = "change" | "backlog";

export interface QueueObserver {
  queued(): void;
  taken(waited: number): void;
  dropped(count: number): void;
}

/** While both lanes have work, the backlog gets one turn in this many. */
const BACKLOG_TURN = 4;

/**
 * Hands out each key to one worker at a time. A key waits once however often it is added, and one that is added while
 * it runs is handed out once more afterwards. Changes go ahead of the backlog, which still drains.
 */
export class WorkQueue {
  readonly #observer: QueueObserver;
  /** Each key with the time at which it began to wait. */
  readonly #lanes: Record<Lane, Line> = { change: new Line(), backlog: new Line() };
  readonly #running = new Set<string>();
  readonly #again = new Map<string, { lane: Lane; since: number }>();
  #overtakes = 0;

  constructor(observer: QueueObserver) {
    this.#observer = observer;
  }

  add(key: string, lane: Lane): void {
    const { change, backlog } = this.#lanes;
    const again = this.#again.get(key);
    if (again) {
      if (lane === "change") again.lane = lane;
    } else if (backlog.has(key)) {
      if (lane === "change") change.join(key, backlog.leave(key));
    } else if (!change.has(key)) {
      if (this.#running.has(key)) this.#again.set(key, { lane, since: performance.now() });
      else this.#lanes[lane].join(key, performance.now());
      this.#observer.queued();
    }
  }

  /** The next key, which is the caller's until `done`. */
  take(): { key: string; lane: Lane } | undefined {
    const { change, backlog } = this.#lanes;
    const lane = backlog.size > 0 && (change.size === 0 || this.#overtakes >= BACKLOG_TURN - 1) ? "backlog" : "change";
    const key = this.#lanes[lane].first();
    if (key === undefined) return undefined;
    this.#overtakes = lane === "change" && backlog.size > 0 ? this.#overtakes + 1 : 0;
    this.#running.add(key);
    this.#observer.taken(performance.now() - this.#lanes[lane].leave(key));
    return { key, lane };
  }

  done(key: string): void {
    const again = this.#again.get(key);
    this.#running.delete(key);
    this.#again.delete(key);
    if (again) this.#lanes[again.lane].join(key, again.since);
  }

  /** Drops all that waits. */
  clear(): void {
    this.#observer.dropped(this.#lanes.change.size + this.#lanes.backlog.size + this.#again.size);
    this.#lanes.change = new Line();
    this.#lanes.backlog = new Line();
    this.#again.clear();
  }
}

/** First in, first out, and a key can leave from anywhere. */
class Line {
  readonly #since = new Map<string, number>();
  // A new iterator would step over every deleted slot again, which makes draining a long line quadratic.
  #cursor = this.#since.keys();

  get size(): number {
    return this.#since.size;
  }

  has(key: string): boolean {
    return this.#since.has(key);
  }

  join(key: string, since: number): void {
    if (this.#since.size === 0) this.#cursor = this.#since.keys();
    this.#since.set(key, since);
  }

  /** The caller must make this key leave. */
  first(): string | undefined {
    return this.#since.size > 0 ? this.#cursor.next().value : undefined;
  }

  leave(key: string): number {
    const since = this.#since.get(key) ?? 0;
    this.#since.delete(key);
    return since;
  }
}
