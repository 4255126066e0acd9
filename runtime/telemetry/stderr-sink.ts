import { inspect } from "node:util";
import type { LogLevel, LogSink } from "./logger.js";

export const LOG_LEVELS: readonly LogLevel[] = ["debug", "info", "warn", "error"];

/** Writes to stderr: readable text on a terminal, else one JSON object a line. */
export function stderrSink(lowest: LogLevel): LogSink {
  const format = process.stderr.isTTY ? textLine : jsonLine;
  const at =
    (level: LogLevel): LogSink[LogLevel] =>
    (fields, message = "") => {
      if (LOG_LEVELS.indexOf(level) < LOG_LEVELS.indexOf(lowest)) return;
      process.stderr.write(`${format({ time: new Date(), level, message, fields })}\n`);
    };
  return { debug: at("debug"), info: at("info"), warn: at("warn"), error: at("error") };
}

interface Line {
  time: Date;
  level: LogLevel;
  message: string;
  fields: Record<string, unknown>;
}

export function jsonLine({ time, level, message, fields }: Line): string {
  const head = { time, level, msg: message };
  try {
    return JSON.stringify({ ...head, ...fields, ...head }, toJson);
  } catch {
    // A field with a cycle costs its structure, not the line.
    return JSON.stringify({ ...head, fields: inspect(fields, { breakLength: Number.POSITIVE_INFINITY }) });
  }
}

export function textLine({ time, level, message, fields }: Line): string {
  let line = `${time.toISOString().slice(11, 23)} ${level.toUpperCase().padEnd(5)} ${escapeControls(message)}`;
  let stacks = "";
  for (const [name, value] of Object.entries(fields)) {
    if (value instanceof Error) stacks += `\n${(value.stack ?? value.message).split("\n").map(indent).join("\n")}`;
    else if (value !== undefined) line += ` ${name}=${textOf(value)}`;
  }
  return line + stacks;
}

function toJson(_name: string, value: unknown): unknown {
  if (value instanceof Error) return { type: value.name, message: value.message, stack: value.stack };
  return typeof value === "bigint" ? String(value) : value;
}

function textOf(value: unknown): string {
  if (typeof value !== "string") return inspect(value, { breakLength: Number.POSITIVE_INFINITY });
  return /^[\w./:@-]+$/.test(value) ? value : escapeControls(JSON.stringify(value));
}

function indent(line: string): string {
  return `    ${escapeControls(line)}`;
}

// Messages quote what users put into objects, which must not be able to drive the terminal.
function escapeControls(text: string): string {
  return text.replace(/\p{Cc}/gu, (control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, "0")}`);
}
