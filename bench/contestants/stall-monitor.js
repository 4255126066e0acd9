// Preloaded into kubezod. Its imports come first, since no Lease is held while modules load.
import "kubezod";
import "zod";
import { writeSync } from "node:fs";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { setTimeout as sleep } from "node:timers/promises";

const resolution = 10;
const delays = monitorEventLoopDelay({ resolution });
delays.enable();
// Nothing is recorded until the monitor's timer has fired once.
await sleep(2 * resolution);
process.on("exit", () => writeSync(1, `longest stall ${delays.max / 1e6}\n`));
