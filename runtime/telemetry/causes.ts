const MOST_CAUSES = 32;

/** The error and all that caused it, outermost first, through `cause` and an AggregateError's `errors`. */
export function causesOf(error: unknown): unknown[] {
  const found = new Set<unknown>([error]);
  for (const each of found) {
    if (found.size >= MOST_CAUSES) break;
    if (typeof each !== "object" || each === null) continue;
    if ("cause" in each && each.cause !== undefined) found.add(each.cause);
    if (each instanceof AggregateError) for (const inner of each.errors.slice(0, MOST_CAUSES)) found.add(inner);
  }
  return [...found];
}

/** One line for a log: the error's message, then whatever its causes add to it. */
export function describeError(error: unknown): string {
  let text = "";
  for (const cause of causesOf(error)) {
    const message = messageOf(cause);
    if (!text.includes(message)) text = text ? `${text}: ${message}` : message;
  }
  return text || errorType(error);
}

/** The value of an `error.type` attribute. */
export function errorType(error: unknown): string {
  return error instanceof Error ? error.name : "_OTHER";
}

function messageOf(value: unknown): string {
  if (typeof value !== "object" || value === null) return String(value);
  return "message" in value && typeof value.message === "string" ? value.message : "an object that is no Error";
}
