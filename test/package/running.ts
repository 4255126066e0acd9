import { spawn } from "node:child_process";
import { onTestFinished } from "vitest";
import { ENV } from "./shell.js";

export interface Running {
  /** Both streams, so far. */
  output(): string;
  /** Signals the process and its children, as a terminal does, and resolves with the exit code once all have gone. */
  interrupt(): Promise<number | null>;
}

/** Starts a program that runs until it is told to stop, or the test ends. */
export function launch(cwd: string, env: NodeJS.ProcessEnv, program: string, ...args: string[]): Running {
  const child = spawn(program, args, {
    cwd,
    env: { ...ENV, ...env },
    detached: true,
    stdio: ["ignore", "pipe", "pipe"],
  });
  let output = "";
  let over = false;
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding("utf8").on("data", (chunk: string) => {
      output += chunk;
    });
  }
  const closed = new Promise<number | null>((resolve) => child.on("close", resolve)).finally(() => {
    over = true;
  });
  const send = (signal: NodeJS.Signals): Promise<number | null> => {
    if (!over && child.pid) process.kill(-child.pid, signal);
    return closed;
  };
  onTestFinished(async () => void (await send("SIGKILL")));
  return { output: () => output, interrupt: () => send("SIGINT") };
}
