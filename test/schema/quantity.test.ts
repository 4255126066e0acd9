import { expect, test } from "vitest";
import { parseQuantity } from "../../schema/quantity.js";

test.each([
  [1.5, 1.5],
  ["2", 2],
  ["9m", 0.009],
  ["100n", 1e-7],
  ["5u", 5e-6],
  ["-.5k", -500],
  ["+1.G", 1e9],
  ["1E", 1e18],
  ["1E3", 1000],
  ["12e-1", 1.2],
  ["1Ki", 1024],
  ["1.5Gi", 1_610_612_736],
  ["1Ei", 2 ** 60],
])("%j is %d in base units", (value, amount) => {
  expect(parseQuantity(value)).toBe(amount);
});

test.each(["", "Gi", "1K", "1ki", "1GB", "1 Gi", "1e", "1e3k", "0x10", "1.2.3", "1e999", Number.NaN])(
  "%j is refused, with the suffixes",
  (value) => {
    expect(() => parseQuantity(value)).toThrow(/is not a quantity.*Ki, Mi/);
  },
);
