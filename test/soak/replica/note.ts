import { type Note, now } from "../journal.js";

/** Node writes to a pipe synchronously, so a line survives a SIGKILL that follows it. */
export function note(what: Note): void {
  process.stdout.write(`${JSON.stringify({ ...what, at: now() })}\n`);
}
