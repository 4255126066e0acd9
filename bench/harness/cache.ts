import { execFileSync } from "node:child_process";
import { kinds } from "../../schema/index.js";
import type { CacheRun } from "../report/results.js";
import type { Arena } from "./arena.js";
import { commandOf, projectPath } from "./contestants.js";
import { Observer } from "./observer.js";

/** A Deployment as the server returns it after kubezod's apply, as JSON. */
export async function sampleDeployment(arena: Arena): Promise<string> {
  await arena.empty();
  await arena.seed(1);
  const observer = await Observer.start(arena.client, 1);
  const operator = await arena.pod.start(commandOf("kubezod"));
  await operator.during("one pass", observer.settled()).finally(() => observer.stop());
  await operator.stop();
  return JSON.stringify((await arena.client.list(kinds.Deployment))[0]);
}

/** Fills a cache with copies of the sample, in a process of its own. */
export function measureCache(sample: string, size: number): CacheRun {
  const args = ["--expose-gc", "--import=tsx", "bench/cache-alone.ts", String(size)];
  return JSON.parse(execFileSync(process.execPath, args, { cwd: projectPath(""), input: sample, encoding: "utf8" }));
}
