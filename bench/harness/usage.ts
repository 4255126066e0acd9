import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

/** Linux reports CPU time in hundredths of a second, whatever its own clock. */
const TICK = 10;
const WINDOW = 400;
/** What an API server with no client uses in a window, with room to spare. */
const IDLE_SERVER = 50;

/** The milliseconds of CPU that all of a process's threads have used, in user and kernel mode. */
export function cpuOf(pid: number): number {
  const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  return (Number(fields[11]) + Number(fields[12])) * TICK;
}

/** The milliseconds of CPU that the whole machine has used, or had taken from it by a hypervisor. */
export function machineCpu(): number {
  const [user = 0, nice = 0, system = 0, , , , , steal = 0] = readFileSync("/proc/stat", "utf8")
    .split(/\s+/, 9)
    .slice(1)
    .map(Number);
  return (user + nice + system + steal) * TICK;
}

/** A process's resident bytes, now and at their highest. */
export function memoryOf(pid: number): { resident: number; peak: number } {
  const status = readFileSync(`/proc/${pid}/status`, "utf8");
  const bytes = (field: string): number => Number(new RegExp(`^${field}:\\s*(\\d+)`, "m").exec(status)?.[1]) * 1024;
  return { resident: bytes("VmRSS"), peak: bytes("VmHWM") };
}

/** Resolves once the API server and the operator have both all but stopped using the CPU. It sends no request. */
export async function untilQuiet(server: number, operator?: number, allowance = TICK): Promise<void> {
  const read = (): [number, number] => [cpuOf(server), operator === undefined ? 0 : cpuOf(operator)];
  const readings = [read()];
  const step = WINDOW / 4;
  while (readings.length * step < 600_000) {
    await sleep(step);
    const [before, now] = [readings.at(-4), read()];
    if (before && now[0] - before[0] <= IDLE_SERVER && now[1] - before[1] <= allowance) return;
    readings.push(now);
  }
  throw new Error("The operator or the API server was still busy after 10 minutes.");
}
