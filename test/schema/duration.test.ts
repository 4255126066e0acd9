import { expect, test } from "vitest";
import { parseDuration } from "../../schema/duration.js";

test.each([
  [250, 250],
  ["0", 0],
  ["-0s", 0],
  ["30s", 30_000],
  ["1h30m", 5_400_000],
  ["1m5ms", 60_005],
  ["1.1s", 1100],
  [".5h", 1_800_000],
  ["2.s", 2000],
  ["+5ms", 5],
  ["-1m30s", -90_000],
  ["1500us", 1.5],
  ["1\u00b5s1\u03bcs", 0.002],
  ["1ns", 0.000001],
])("%j is %d ms", (value, milliseconds) => {
  expect(parseDuration(value)).toBe(milliseconds);
});

test.each(["", "30", "1d", "s", ".s", "1h 30m", " 1s", "1s\n", "1S", "1e3s", "1h-5m", "--1s", Number.NaN, 1 / 0])(
  "%j is refused, with examples",
  (value) => {
    expect(() => parseDuration(value)).toThrow(/is not a duration.*"1h30m"/);
  },
);

test("a duration that Go cannot hold is refused", () => {
  expect(parseDuration("2562047h")).toBe(2_562_047 * 3_600_000);
  expect(() => parseDuration("2562048h")).toThrow("292 years");
});
