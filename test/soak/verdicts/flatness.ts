import { type Entry, entriesOf, type Footprint } from "../journal.js";

export interface Span {
  from: number;
  to: number;
}

export const MIB = 1024 * 1024;
/** The heap grows at first, with compiled code. */
const WARM_UP = 3 * 60_000;
const SHORTEST_WINDOW = 2 * 60_000;
const ALLOWED_GROWTH: Footprint = { heap: MIB, sockets: 1, listeners: 10 };

/** One process's calm samples after its warm-up, as the medians of their first and last thirds. */
export interface Trend {
  by: number;
  role: "leader" | "standby";
  window: number;
  early: Footprint;
  late: Footprint;
}

/** The trend of each process that kept one role long enough to show a leak. */
export function trendsOf(journal: readonly Entry[], calms: readonly Span[]): Trend[] {
  const firstPasses = new Map(entriesOf(journal.toReversed(), "pass began").map(({ by, at }) => [by, at]));
  const samples = entriesOf(journal, "footprint");
  return [...new Set(samples.map(({ by }) => by))].flatMap((by) => {
    const own = samples.filter((sample) => sample.by === by);
    const firstPass = firstPasses.get(by);
    const warmFrom = (firstPass ?? own[0]?.at ?? 0) + WARM_UP;
    const warm = own.filter(({ at }) => at >= warmFrom && calms.some(({ from, to }) => from <= at && at < to));
    const window = (warm.at(-1)?.at ?? 0) - (warm[0]?.at ?? 0);
    if (window < SHORTEST_WINDOW) return [];
    const third = Math.ceil(warm.length / 3);
    const role = firstPass === undefined ? "standby" : "leader";
    return { by, role, window, early: medianOf(warm.slice(0, third)), late: medianOf(warm.slice(-third)) };
  });
}

export function leaksIn(trends: readonly Trend[]): string[] {
  const leaks = trends.flatMap(({ by, early, late }) =>
    (["heap", "sockets", "listeners"] as const)
      .filter((measure) => late[measure] - early[measure] > ALLOWED_GROWTH[measure])
      .map((measure) => `replica ${by}: ${measure} grew from ${early[measure]} to ${late[measure]}`),
  );
  return trends.some(({ role }) => role === "leader") ? leaks : [...leaks, "no replica led long enough to tell"];
}

function medianOf(samples: readonly Footprint[]): Footprint {
  const median = (measure: keyof Footprint): number =>
    samples.map((sample) => sample[measure]).sort((a, b) => a - b)[samples.length >> 1] ?? Number.NaN;
  return { heap: median("heap"), sockets: median("sockets"), listeners: median("listeners") };
}
