import { resolve } from "node:path";
import { Command, InvalidArgumentError, Option } from "commander";
import { Arena } from "./harness/arena.js";
import { measureCache, sampleDeployment } from "./harness/cache.js";
import { prepare, projectPath } from "./harness/contestants.js";
import { measure } from "./harness/measure.js";
import { profile } from "./harness/profile.js";
import { append, openResults, readResults } from "./harness/results-file.js";
import { schedule } from "./harness/schedule.js";
import { describeSetup } from "./harness/setup.js";
import { writeDocs } from "./report/docs.js";
import { type ContestantId, contestantIds, type Results, type Run, SLOW_UP_TO, type Tuning } from "./report/results.js";
import { summarize } from "./report/summary.js";
import { formatReport } from "./report/table.js";

interface Options extends Tuning {
  sizes: number[];
  contestants: ContestantId[];
  runs?: number;
  cache: number;
  results?: string;
  report?: string;
  write?: true;
  profile?: true;
}

const folder = projectPath(".cache/bench");

const atLeast =
  (least: number) =>
  (text: string): number => {
    if (/^\d+$/.test(text) && Number(text) >= least) return Number(text);
    throw new InvalidArgumentError(`Give a whole number of at least ${least}.`);
  };

function contestantOf(text: string): ContestantId {
  const id = contestantIds.find((each) => each === text);
  if (id) return id;
  throw new InvalidArgumentError(`Choose from ${contestantIds.join(", ")}.`);
}

function listOf<T>(parse: (text: string) => T): (text: string) => T[] {
  return (text) => [...new Set(text.split(",").map(parse))];
}

const options = new Command("npm run bench --")
  .description("Runs the same operator on kubezod and its alternatives, against one real API server.")
  .option("--sizes <list>", "numbers of objects", listOf(atLeast(100)), [1000, 10_000])
  .option("--contestants <list>", "who runs", listOf(contestantOf), contestantIds)
  .option("--runs <n>", `runs of each contestant (default: 5, and 3 above ${SLOW_UP_TO} objects)`, atLeast(1))
  .option("--workers <n>", "passes at once, in every contestant", atLeast(1), 4)
  .option("--node-options <text>", "NODE_OPTIONS of every contestant")
  .option("--cache <n>", "objects in the cache measured alone; 0 leaves it out", atLeast(0), 100_000)
  .option("--results <file>", "where runs are kept; those already there count (default: a new file in .cache/bench)")
  .option("--report <file>", "print the results in this file, and measure nothing")
  .option("--write", "put the table and the chart into docs/")
  .addOption(new Option("--profile", "only take CPU profiles of kubezod").conflicts(["results", "report", "write"]))
  .parse()
  .opts<Options>();

/** Each size gets a new API server, which all its runs share. */
async function inArena<T>(work: (arena: Arena) => Promise<T>): Promise<T> {
  const arena = await Arena.open(options);
  return work(arena).finally(() => arena.close());
}

async function benchmark(path: string): Promise<Results> {
  const entrants = prepare(options.contestants);
  const results = openResults(path, await describeSetup(options));
  console.error(`Each run is kept as it ends. To resume or extend, add: --results ${path}`);
  for (const size of options.sizes) {
    const turns = schedule(entrants, size, options.runs ?? (size > SLOW_UP_TO ? 3 : 5), results.runs);
    if (turns.length > 0)
      await inArena((arena) => takeTurns(arena, size, turns, (run) => results.runs.push(append(path, run))));
  }
  let missing = (options.runs ?? 3) - results.cache.filter(({ size }) => size === options.cache).length;
  if (options.cache > 0 && missing > 0 && entrants.includes("kubezod")) {
    const sample = await inArena(sampleDeployment);
    for (; missing > 0; missing--) results.cache.push(append(path, measureCache(sample, options.cache)));
  }
  return results;
}

async function takeTurns(arena: Arena, size: number, turns: ContestantId[], keep: (run: Run) => void): Promise<void> {
  const seconds = (milliseconds: number): string => `${(milliseconds / 1000).toFixed(1)} s`;
  for (const [index, contestant] of turns.entries()) {
    const [label, began] = [`${index + 1}/${turns.length} ${contestant}, ${size} objects`, performance.now()];
    try {
      const run = await measure(arena, contestant, size);
      keep(run);
      const { disturbance } = run.converge;
      if (disturbance > 0.2)
        console.error(`Other programs used ${disturbance.toFixed(1)} cores, which distorts this run:`);
      console.error(
        `${label}: settled in ${seconds(run.converge.time)}; the run took ${seconds(performance.now() - began)}`,
      );
    } catch (error) {
      console.error(`${label}: FAILED. ${messageOf(error)}`);
      process.exitCode = 1;
    }
  }
}

async function main(): Promise<void> {
  if (options.report === undefined && process.platform !== "linux")
    throw new Error("The benchmark reads /proc, so it needs Linux.");
  if (options.profile) {
    prepare(["kubezod"]);
    for (const size of options.sizes) await inArena((arena) => profile(arena, size, folder));
    return;
  }
  const fresh = `${folder}/${new Date().toISOString().replace(/\D/g, "")}.jsonl`;
  const results =
    options.report === undefined ? await benchmark(resolve(options.results ?? fresh)) : readResults(options.report);
  if (!results) throw new Error(`There are no results in ${options.report}.`);
  const summary = summarize(results);
  console.log(`${formatReport(summary)}\n\n${JSON.stringify(summary)}`);
  if (options.write) writeDocs(projectPath("docs"), summary);
}

function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

// Exiting, unlike dying of the signal, ends the contestant too.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => process.exit(130));
await main().catch((error) => {
  console.error(messageOf(error));
  process.exit(1);
});
