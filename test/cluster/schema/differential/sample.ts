import fc from "fast-check";
import type { z } from "zod";

/** A schema, its source for a failure's report, and values for it. */
export interface Sample {
  readonly code: string;
  readonly schema: z.ZodType;
  /** Values that it mostly accepts; `undefined` leaves a field out. */
  readonly good: fc.Arbitrary<unknown>;
  /** Values on either side of its bounds. */
  readonly near: fc.Arbitrary<unknown>;
}

const OTHER_TYPES = [null, "", "a", 0, 1.5, true, [], {}];

/** A sample from candidates, or undefined if the schema accepts none of them. */
export function leaf(code: string, schema: z.ZodType, candidates: readonly unknown[]): Sample | undefined {
  const good = candidates.filter((value) => schema.safeParse(value).success);
  const bad = candidates.filter((value) => !good.includes(value));
  if (good.length === 0) return undefined;
  const near = fc.oneof(
    { weight: 5, arbitrary: fc.constantFrom(...(bad.length > 0 ? bad : OTHER_TYPES)) },
    { weight: 2, arbitrary: fc.constantFrom(...candidates) },
    { weight: 1, arbitrary: fc.constantFrom(...OTHER_TYPES) },
  );
  return { code, schema, good: fc.constantFrom(...good), near };
}

export function present(samples: fc.Arbitrary<Sample | undefined>): fc.Arbitrary<Sample> {
  return samples.filter((sample) => sample !== undefined);
}
