import { expect, test } from "vitest";
import { backoff } from "../../../runtime/client/backoff.js";

test("waits the initial time at attempt 0, and grows up to the max", () => {
  const wait = backoff({ initial: "1s", max: "10s", factor: 3 });
  expect([0, 1, 2, 3, 1e6, -1].map(wait)).toEqual([1000, 3000, 9000, 10_000, 10_000, 1000]);
});

test.each([1, 0.5, 0, -2])("never grows or shrinks with a factor of %s", (factor) => {
  expect([0, 1, 9].map(backoff({ initial: 50, max: 1000, factor }))).toEqual([50, 50, 50]);
});

test("stays a number at the edges", () => {
  expect(backoff({ initial: 0, max: 10 })(1e6)).toBe(0);
  expect(backoff({ initial: 20, max: 10 })(0)).toBe(10);
});

test("refuses what is no duration or no factor", () => {
  expect(() => backoff({ initial: "soon", max: 10 })).toThrow(/soon/);
  expect(() => backoff({ initial: 1, max: 10, factor: Number.NaN })).toThrow(/factor/);
});
