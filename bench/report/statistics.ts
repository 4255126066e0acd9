/** One figure over several runs. */
export interface Spread {
  median: number;
  min: number;
  max: number;
}

/** Nothing when there are no values. */
export function spreadOf(values: readonly number[]): Spread | undefined {
  if (values.length === 0) return undefined;
  const sorted = values.toSorted((a, b) => a - b);
  const at = (index: number): number => sorted[index] ?? Number.NaN;
  const middle = (sorted.length - 1) / 2;
  return { median: (at(Math.floor(middle)) + at(Math.ceil(middle))) / 2, min: at(0), max: at(sorted.length - 1) };
}

/** By nearest rank, so it is a value that was seen. */
export function percentile(values: readonly number[] | undefined, percent: number): number | undefined {
  return values?.toSorted((a, b) => a - b)[Math.ceil((percent * values.length) / 100) - 1];
}
