import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { type Condition, setCondition } from "../../schema/conditions.js";

const THEN = "2020-01-01T00:00:00Z";
const NOW = "2025-06-01T12:00:00Z";
const ready = { type: "Ready", status: "True", reason: "Up", message: "" } as const;
const old = (type: string): Condition => Object.freeze({ ...ready, type, lastTransitionTime: THEN });

beforeEach(() => void vi.setSystemTime("2025-06-01T12:00:00.987Z"));
afterEach(() => void vi.useRealTimers());

test("a new condition goes last, stamped in whole seconds", () => {
  expect(setCondition(undefined, ready)).toStrictEqual([{ ...ready, lastTransitionTime: NOW }]);
  expect(setCondition([old("Z")], ready).map(({ type }) => type)).toEqual(["Z", "Ready"]);
});

test("the time is kept while the status holds, whatever else changes", () => {
  const update = { ...ready, reason: "Still", message: "m", observedGeneration: 2, lastTransitionTime: NOW };
  expect(setCondition([old("Ready")], update)).toEqual([{ ...update, lastTransitionTime: THEN }]);
});

test("a change of status takes the given time, or else now", () => {
  const down = { ...ready, status: "False" } as const;
  const given = "2024-01-01T00:00:00Z";
  expect(setCondition([old("Ready")], down)[0]?.lastTransitionTime).toBe(NOW);
  expect(setCondition([old("Ready")], { ...down, lastTransitionTime: given })[0]?.lastTransitionTime).toBe(given);
});

test("the list keeps its order, and the one given is not changed", () => {
  const list = Object.freeze([old("C"), old("Ready"), old("A")]);
  expect(setCondition(list, { ...ready, status: "Unknown" }).map(({ type, status }) => type + status)).toEqual([
    "CTrue",
    "ReadyUnknown",
    "ATrue",
  ]);
});

test("a condition copied from another object brings only the fields of a condition", () => {
  const copied = { ...old("Available"), lastUpdateTime: NOW, message: undefined };
  expect(setCondition([], copied)).toStrictEqual([old("Available")]);
});

test("a message too long for the server is cut short, between characters", () => {
  const [condition] = setCondition([], { ...ready, message: "\u{1f600}".repeat(20_000) });
  expect(condition?.message).toBe(`${"\u{1f600}".repeat(16_382)}...`);
});
