import { context } from "@opentelemetry/api";
import { bodyOf, type Entry, isNewer } from "../cache/entry.js";
import type { Change } from "../cache/store.js";
import { backoff } from "../client/backoff.js";
import type { ControllerMetrics } from "../telemetry/controller-metrics.js";
import { hasFinalizer } from "./pass/finalizer.js";
import type { Outcome } from "./pass/outcome.js";
import { type Memory, Pass, type Term, writerOf } from "./pass/pass.js";
import { report } from "./pass/report.js";
import { runPass } from "./pass/run-pass.js";
import { withinTimeout } from "./pass/timeout.js";
import { Alarms } from "./scheduling/alarms.js";
import { type Due, Pace } from "./scheduling/pace.js";
import { type Lane, WorkQueue } from "./scheduling/work-queue.js";

/** All that is kept about one object. None of it passes to another of the same name. */
interface Tracked extends Memory {
  readonly uid: string;
  readonly pace: Pace;
  /** The version that did not decode. */
  invalid: string | undefined;
}

interface Running {
  readonly pass: Pass;
  /** Events that may be of the pass's own making. A watch can be ahead of a write's answer, so they wait for its end. */
  readonly unsorted: { change: Change; itself: boolean }[];
  readonly returned: Promise<void>;
}

const MOST_UNSORTED = 1000;

/** Gives objects their passes: when each is due, on at most `workers` at once, and never two over one name. */
export class Dispatcher {
  readonly #term: Term;
  readonly #metrics: ControllerMetrics;
  readonly #queue: WorkQueue;
  readonly #alarms = new Alarms((key) => this.#enqueue(key, this.#tracked.get(key)?.pace.lane ?? "change"));
  readonly #backoff: (attempt: number) => number;
  readonly #tracked = new Map<string, Tracked>();
  readonly #running = new Map<string, Running>();
  #busyWorkers = 0;
  #turn: NodeJS.Immediate | undefined;
  #stopped = false;

  constructor(term: Term, metrics: ControllerMetrics) {
    this.#term = term;
    this.#metrics = metrics;
    this.#queue = new WorkQueue(metrics);
    this.#backoff = backoff({ initial: term.plan.retry.base, max: term.plan.retry.max, factor: 2 });
  }

  get passes(): Pass[] {
    return [...this.#running.values()].map(({ pass }) => pass);
  }

  /** Whether the object has had a pass, or been woken for one. */
  knows(key: string): boolean {
    return this.#tracked.has(key);
  }

  /** Start-up or a resync. It cuts no backoff short, not even that of a pass in flight which is about to fail. */
  offer(key: string): void {
    const failing = this.#tracked.get(key)?.pace.failingSince !== undefined;
    if (!failing && !this.#running.has(key)) this.#enqueue(key, "backlog");
  }

  /** Someone else changed what the object depends on. */
  wake(key: string): void {
    const tracked = this.#track(key);
    tracked?.pace.changed();
    if (tracked) this.#enqueue(key, "change");
  }

  /** An event concerns the object, and is about the object `itself` or something else. */
  changed(key: string, change: Change, itself: boolean): void {
    const running = this.#running.get(key);
    const ours = change.writer === writerOf(this.#term.plan, key);
    if (running && (ours || running.pass.attemptedWrite) && running.unsorted.length < MOST_UNSORTED) {
      running.unsorted.push({ change, itself });
    } else {
      this.#sort(key, change, itself, ours);
    }
  }

  /** The object went, or its scenario changed. A pass that began ahead of the watch already has that change. */
  endExperiment({ type, entry }: Change): void {
    const pass = this.#running.get(entry.key)?.pass;
    if (pass?.subject.uid !== entry.uid) return;
    if (type === "deleted" || isNewer(entry.version, pass.first.version)) pass.experiment?.end();
  }

  /** Drops the backoff, timers, receipts and dependencies of an object that is gone or no longer ours. */
  forget(key: string, uid: string | undefined): void {
    if (this.#tracked.get(key)?.uid !== uid) return;
    this.#tracked.delete(key);
    this.#alarms.cancel(key);
    this.#term.readers.keepOnly(key, undefined);
  }

  /** Begins no more passes, and resolves when those in flight have returned. */
  async drain(): Promise<void> {
    this.#stopped = true;
    clearImmediate(this.#turn);
    this.#alarms.clear();
    this.#queue.clear();
    await Promise.all([...this.#running.values()].map(({ returned }) => returned));
  }

  #sort(key: string, { entry }: Change, itself: boolean, ours: boolean): void {
    const tracked = this.#track(key);
    if (!tracked) return;
    const { uid, seen, pace } = tracked;
    if (itself && entry.uid === uid && (entry.version === seen || (ours && isNewer(seen, entry.version)))) return;
    if (ours) this.#schedule(key, pace, pace.echoed());
    else this.wake(key);
  }

  #track(key: string): Tracked | undefined {
    const uid = this.#term.primary.store.get(key)?.uid;
    const known = this.#tracked.get(key);
    if (known?.uid === uid) return known;
    this.forget(key, known?.uid);
    if (uid === undefined) return undefined;
    const tracked = { uid, pace: new Pace(), seen: "", invalid: undefined, receipts: undefined };
    this.#tracked.set(key, tracked);
    return tracked;
  }

  #schedule(key: string, pace: Pace, due: Due): void {
    if (due === undefined || this.#stopped) return;
    if (due === "now") this.#enqueue(key, pace.lane);
    else if ("after" in due) this.#alarms.after(key, due.after);
    else this.#alarms.retryAfter(key, this.#backoff(due.attempt));
  }

  #enqueue(key: string, lane: Lane): void {
    if (this.#stopped) return;
    this.#queue.add(key, lane);
    this.#requestTurn();
  }

  // A settled pass does no I/O. Without a turn of the event loop between passes, a backlog would starve the Lease.
  #requestTurn(): void {
    if (this.#turn || this.#stopped || this.#busyWorkers >= this.#term.plan.workers) return;
    this.#turn = setImmediate(() => {
      this.#turn = undefined;
      while (this.#busyWorkers < this.#term.plan.workers && this.#term.leading()) {
        const next = this.#queue.take();
        if (!next) break;
        if (!this.#begin(next.key, next.lane)) this.#queue.done(next.key);
      }
    });
  }

  #begin(key: string, lane: Lane): boolean {
    const entry = this.#term.primary.store.get(key);
    const tracked = this.#track(key);
    if (!entry || !tracked || tracked.invalid === entry.version) return false;
    if (!this.#concerns(entry)) {
      this.forget(key, tracked.uid);
      return false;
    }
    this.#alarms.cancel(key);
    tracked.pace.began(lane);
    const pass = new Pass(this.#term, entry, tracked);
    this.#running.set(key, { pass, unsorted: [], returned: this.#run(pass, tracked) });
    return true;
  }

  #concerns(entry: Entry): boolean {
    const { selector, finalizer } = this.#term.plan;
    if (!entry.deleting) return selector.matches(entry.labels);
    const object = bodyOf(entry);
    return finalizer !== undefined && (!object || hasFinalizer(object, finalizer.name));
  }

  async #run(pass: Pass, tracked: Tracked): Promise<void> {
    this.#busyWorkers++;
    const work = context.with(pass.context, runPass, undefined, pass);
    const outcome = await withinTimeout(pass, work);
    report(pass, outcome, tracked.pace.failingSince, this.#metrics);
    this.#busyWorkers--;
    this.#requestTurn();
    // A pass that outlasts its timeout has given up its worker, but holds its object until it returns.
    await work;
    this.#end(pass, tracked, outcome);
  }

  #end(pass: Pass, tracked: Tracked, outcome: Outcome): void {
    const { key } = pass;
    const unsorted = this.#running.get(key)?.unsorted ?? [];
    this.#running.delete(key);
    this.#queue.done(key);
    if (this.#tracked.get(key) === tracked) {
      tracked.invalid = outcome.type === "invalid" ? tracked.seen : undefined;
      this.#schedule(key, tracked.pace, tracked.pace.ended(outcome, pass.wrote));
      if (tracked.pace.beganLooping) pass.log.warn(LOOP_WARNING);
    } else {
      this.#term.readers.keepOnly(key, undefined);
    }
    for (const { change, itself } of unsorted) {
      const { uid, version } = change.entry;
      const made = pass.made(uid, version) || (change.type === "deleted" && pass.made(uid, "gone"));
      this.#sort(key, change, itself, made || change.writer === writerOf(this.#term.plan, key));
    }
    this.#requestTurn();
  }
}

const LOOP_WARNING =
  "reconcile loop: passes caused only by their own writes keep changing the status or a child, so backoff slows them. " +
  "Look for a timestamp or a random value.";
