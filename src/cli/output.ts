/** Messages quote files that others wrote, so control characters are spelt out rather than sent to the terminal. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** Writes the command's result to stdout, exactly as given. Nothing else goes there, so it can be piped. */
export function print(text: string): void {
  process.stdout.write(text);
}

/** Writes a line for the person at the terminal to stderr. */
export function note(message: string): void {
  process.stderr.write(`${printable(message)}\n`);
}

/** Says on stderr what the user should know of a command that succeeds all the same. */
export function warn(message: string): void {
  note(`warning: ${message}`);
}

/** Makes the command exit with 1: it worked, and found what it was asked to look for. */
export function reportFinding(): void {
  process.exitCode = 1;
}
