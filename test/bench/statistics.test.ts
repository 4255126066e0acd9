import { expect, test } from "vitest";
import { percentile, spreadOf } from "../../bench/report/statistics.js";

test("the median of an odd count is the middle value, in numeric order", () => {
  expect(spreadOf([100, 9, 20])).toEqual({ median: 20, min: 9, max: 100 });
});

test("the median of an even count lies between the middle two", () => {
  expect(spreadOf([4, 1, 2, 10])).toEqual({ median: 3, min: 1, max: 10 });
});

test("a percentile is the value at its nearest rank", () => {
  const hundred = Array.from({ length: 100 }, (_, index) => 100 - index);
  expect([50, 99, 100].map((percent) => percentile(hundred, percent))).toEqual([50, 99, 100]);
  expect([50, 99].map((percent) => percentile([30, 5, 200, 7], percent))).toEqual([7, 200]);
});

test("no values give no figure", () => {
  expect([spreadOf([]), percentile([], 50), percentile(undefined, 50)]).toEqual([undefined, undefined, undefined]);
});
