import fc from "fast-check";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Alarms } from "../../../runtime/controller/scheduling/alarms.js";
import { WorkQueue } from "../../../runtime/controller/scheduling/work-queue.js";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function observed() {
  const seen = { depth: 0, waits: [] };
  const queue = new WorkQueue({
    queued: () => seen.depth++,
    taken(waited) {
      seen.depth--;
      seen.waits.push(waited);
    },
  });
  return { queue, seen };
}

const key = fc.constantFrom("a", "b", "c", "d", "e", "f");
const step = fc.oneof(
  fc.record({ add: key, lane: fc.constantFrom("change", "backlog") }),
  fc.record({ take: fc.constant(true) }),
  fc.record({ done: key }),
  fc.record({ wait: fc.nat(50) }),
);

test("hands out every added key once more, never twice at once, and measures its wait", () => {
  fc.assert(
    fc.property(fc.array(step, { maxLength: 200, size: "max" }), (steps) => {
      const { queue, seen } = observed();
      const owed = new Map();
      const running = new Set();
      const take = () => {
        const next = queue.take();
        expect(next === undefined).toBe([...owed.keys()].every((each) => running.has(each)));
        if (!next) return false;
        expect(running.has(next.key)).toBe(false);
        expect(seen.waits.at(-1)).toBe(performance.now() - owed.get(next.key));
        owed.delete(next.key);
        running.add(next.key);
        return true;
      };
      for (const each of steps) {
        if (each.add && !owed.has(each.add)) owed.set(each.add, performance.now());
        if (each.add) queue.add(each.add, each.lane);
        if (each.take) take();
        if (each.done && running.delete(each.done)) queue.done(each.done);
        if (each.wait) vi.advanceTimersByTime(each.wait);
        expect(seen.depth).toBe(owed.size);
      }
      for (const each of running) queue.done(each);
      running.clear();
      while (take());
      expect(owed.size).toBe(0);
    }),
    { seed: 1, numRuns: 200 },
  );
});

test("puts changes ahead of the backlog, which still gets every fourth turn", () => {
  const { queue } = observed();
  for (const each of ["b1", "b2", "b3"]) queue.add(each, "backlog");
  for (const each of ["c1", "c2", "b3", "c3", "c4", "c5"]) queue.add(each, "change");
  const order = Array.from({ length: 8 }, () => queue.take()?.key);
  expect(order).toEqual(["c1", "c2", "b3", "b1", "c3", "c4", "c5", "b2"]);
});

test("rings once, at the earliest time asked for since the last ring or cancel", () => {
  const alarmStep = fc.oneof(
    fc.record({ set: key, delay: fc.integer({ min: 1, max: 100 }), retry: fc.boolean() }),
    fc.record({ cancel: key }),
    fc.record({ wait: fc.nat(60) }),
  );
  fc.assert(
    fc.property(fc.array(alarmStep, { maxLength: 80, size: "max" }), (steps) => {
      const due = new Map();
      const alarms = new Alarms((rung) => {
        expect(performance.now()).toBe(due.get(rung));
        due.delete(rung);
      });
      for (const { set, delay, retry, cancel, wait } of steps) {
        if (set) due.set(set, Math.min(due.get(set) ?? Number.POSITIVE_INFINITY, performance.now() + delay));
        if (set) alarms[retry ? "retryAfter" : "after"](set, delay);
        if (cancel && due.delete(cancel)) alarms.cancel(cancel);
        if (wait) vi.advanceTimersByTime(wait);
      }
      vi.advanceTimersByTime(100);
      expect([due.size, vi.getTimerCount()]).toEqual([0, 0]);
    }),
    { seed: 2, numRuns: 200 },
  );
});

test("lets 100 retries through at once and then 10 a second, and holds up no other alarm", () => {
  const rung = [];
  const alarms = new Alarms((each) => rung.push(each));
  for (let i = 0; i < 150; i++) alarms.retryAfter(`retry-${i}`, 5);
  alarms.after("plain", 10);
  vi.advanceTimersByTime(5);
  expect(rung).toHaveLength(100);
  vi.advanceTimersByTime(5);
  expect(rung.at(-1)).toBe("plain");
  vi.advanceTimersByTime(1000);
  expect(rung).toHaveLength(111);
  alarms.clear();
  expect(vi.getTimerCount()).toBe(0);
});

test("waits longer than setTimeout can", () => {
  const ring = vi.fn();
  new Alarms(ring).after("a", 2 ** 31 + 1000);
  vi.advanceTimersByTime(2 ** 31 + 999);
  expect(ring).not.toHaveBeenCalled();
  vi.advanceTimersByTime(1);
  expect(ring).toHaveBeenCalledOnce();
});
