/** Milliseconds, or a Go duration string such as `"30s"` or `"1h30m"`. */
export type Duration = number | string;

const NANOSECONDS: Readonly<Record<string, number>> = {
  ns: 1,
  us: 1e3,
  "\u00b5s": 1e3,
  "\u03bcs": 1e3,
  ms: 1e6,
  s: 1e9,
  m: 60e9,
  h: 3600e9,
};
const TERM = /(\d+(?:\.\d*)?|\.\d+)(ns|[u\u00b5\u03bcm]s|[smh])/gy;
const GO_LIMIT = 2 ** 63;

/**
 * The duration in milliseconds. A string is read as Go reads it, so it may be negative and has no unit for days.
 *
 * @example
 * parseDuration("1m30s"); // 90000
 */
export function parseDuration(value: Duration): number {
  if (typeof value === "number" && Number.isFinite(value)) return value;
  const nanoseconds = typeof value === "string" ? unsignedNanoseconds(value.replace(/^[+-]/, "")) : undefined;
  const shown = typeof value === "string" ? JSON.stringify(value) : String(value);
  if (nanoseconds === undefined) {
    throw new Error(
      `${shown} is not a duration. Give a number of milliseconds, or a string such as "30s" or "1h30m" ` +
        "(the units are ns, us, ms, s, m and h).",
    );
  }
  if (nanoseconds > GO_LIMIT) throw new Error(`${shown} is too long for a duration. Keep it under 292 years.`);
  return (nanoseconds > 0 && String(value).startsWith("-") ? -nanoseconds : nanoseconds) / 1e6;
}

function unsignedNanoseconds(text: string): number | undefined {
  if (text === "0") return 0;
  let total = 0;
  let read = 0;
  for (const [term, amount, unit = ""] of text.matchAll(TERM)) {
    // Whole nanoseconds, so that "1.1s" is 1100 and not 1100.0000000000002.
    total += Math.round(Number(amount) * (NANOSECONDS[unit] ?? Number.NaN));
    read += term.length;
  }
  return read > 0 && read === text.length ? total : undefined;
}
