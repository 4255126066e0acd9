const QUANTITY = /^([+-]?(?:\d+(?:\.\d*)?|\.\d+))(?:([KMGTPE])i|([numkMGTPE])|[eE]([+-]?\d+))?$/;
const BINARY_PREFIXES = "KMGTPE";
const DECIMAL_EXPONENTS: Readonly<Record<string, number>> = {
  n: -9,
  u: -6,
  m: -3,
  k: 3,
  M: 6,
  G: 9,
  T: 12,
  P: 15,
  E: 18,
};

/**
 * A Kubernetes quantity in base units, such as cores or bytes. Past 2^53 the result is the nearest number.
 *
 * @example
 * parseQuantity("250m"); // 0.25
 * parseQuantity("1Gi"); // 1073741824
 */
export function parseQuantity(value: number | string): number {
  const amount = typeof value === "string" ? amountOf(value) : value;
  if (Number.isFinite(amount)) return amount;
  const shown = typeof value === "string" ? JSON.stringify(value) : String(value);
  throw new Error(
    `${shown} is not a quantity. Give a finite number with an optional suffix, such as "250m", "2" or "1.5Gi" ` +
      "(the suffixes are n, u, m, k, M, G, T, P, E and Ki, Mi, Gi, Ti, Pi, Ei).",
  );
}

function amountOf(text: string): number {
  const match = QUANTITY.exec(text);
  if (match === null) return Number.NaN;
  const [, digits, binary, decimal, exponent = "0"] = match;
  if (binary !== undefined) return Number(digits) * 1024 ** (BINARY_PREFIXES.indexOf(binary) + 1);
  // Read as one literal, which rounds once: 9 * 0.001 is not 0.009.
  return Number(`${digits}e${decimal === undefined ? exponent : DECIMAL_EXPONENTS[decimal]}`);
}
