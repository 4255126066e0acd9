/** An error that trying again cannot help. The object gets its next pass on a change, or at the resync. */
export class TerminalError extends Error {
  override readonly name = "TerminalError";
}
