import type { LogSink } from "kubezod";

/** A logger that keeps its lines, of every level. */
export function recordLog(): { logger: LogSink; lines: Record<string, unknown>[] } {
  const lines: Record<string, unknown>[] = [];
  const keep = (fields: Record<string, unknown>, message?: string): void => void lines.push({ ...fields, message });
  return { logger: { debug: keep, info: keep, warn: keep, error: keep }, lines };
}
