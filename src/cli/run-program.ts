import { type Command, CommanderError } from "commander";
import { note } from "./output.js";
import { causeOf, codeOf } from "./usage-error.js";

/**
 * Runs the command that the arguments name, and ends the process: 0 for success, 1 for a finding, 2 for anything
 * else. A failure is a message with no stack trace, unless KUBEZOD_DEBUG is set.
 */
export async function runProgram(program: Command): Promise<never> {
  for (const stream of [process.stdout, process.stderr]) {
    stream.on("error", (error) => {
      // A reader such as `head` has seen enough. The command still ends with its own verdict.
      if (codeOf(error) === "EPIPE") return;
      if (stream === process.stdout) note(`error: cannot write to stdout: ${causeOf(error)}`);
      process.exit(2);
    });
  }
  process.on("uncaughtException", (error) => {
    fail(error);
    process.exit();
  });
  await program.parseAsync().catch(fail);
  // A module of the user's may have left a timer or a socket open, so do not wait for the event loop to empty.
  await Promise.all([flushed(process.stdout), flushed(process.stderr)]);
  process.exit();
}

function fail(error: unknown): void {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
    return;
  }
  note(`error: ${causeOf(error)}`);
  if (process.env.KUBEZOD_DEBUG) console.error(error);
  process.exitCode = 2;
}

function flushed(stream: NodeJS.WriteStream): Promise<void> {
  return new Promise((resolve) => stream.write("", () => setImmediate(resolve)));
}
