import { readFileSync } from "node:fs";
import type { Profiler } from "node:inspector";
import { basename, join } from "node:path";
import type { Arena } from "./arena.js";
import { commandOf } from "./contestants.js";
import { Observer } from "./observer.js";

/** The profiler's own thread never rests. */
const BUSY_PROFILER = 80;

/** Profiles kubezod over new objects and then over settled ones, and prints where the time went. */
export async function profile(arena: Arena, size: number, folder: string): Promise<void> {
  await arena.empty();
  await arena.seed(size);
  const observer = await Observer.start(arena.client, size);
  for (const phase of ["converge", "restart"]) {
    const name = `${phase}-${size}.cpuprofile`;
    const flags = ["--cpu-prof", `--cpu-prof-dir=${folder}`, `--cpu-prof-name=${name}`];
    const operator = await arena.pod.start(commandOf("kubezod", flags));
    await operator.during(
      phase,
      observer.settled().then(() => arena.quiet(operator.pid, BUSY_PROFILER)),
    );
    await operator.stop();
    console.log(`\n${join(folder, name)}\n${hottest(JSON.parse(readFileSync(join(folder, name), "utf8")))}`);
  }
  observer.stop();
}

function hottest({ nodes }: Profiler.Profile): string {
  const samples = new Map<string, number>();
  for (const { callFrame, hitCount = 0 } of nodes) {
    const { functionName, url, lineNumber } = callFrame;
    const place = `${functionName || "(anonymous)"}${url && ` ${basename(url)}:${lineNumber + 1}`}`;
    if (functionName !== "(idle)") samples.set(place, (samples.get(place) ?? 0) + hitCount);
  }
  const total = [...samples.values()].reduce((sum, count) => sum + count, 0);
  const top = [...samples].sort((a, b) => b[1] - a[1]).slice(0, 30);
  const lines = top.map(([place, count]) => `${((100 * count) / total).toFixed(1).padStart(5)}%  ${place}`);
  return [`Self time, of ${total} busy samples on the main thread:`, ...lines].join("\n");
}
