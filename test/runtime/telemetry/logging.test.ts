import { expect, test } from "vitest";
import { describeError } from "../../../runtime/telemetry/causes.js";
import { createLogger } from "../../../runtime/telemetry/logger.js";
import { jsonLine, textLine } from "../../../runtime/telemetry/stderr-sink.js";

const line = (fields, message = "reconcile failed") => ({ time: new Date(0), level: "warn", message, fields });

test("writes one JSON object a line, with an error's stack", () => {
  expect(JSON.parse(jsonLine(line({ object: "a/b", level: "fake", err: new TypeError("no"), big: 1n })))).toEqual({
    time: "1970-01-01T00:00:00.000Z",
    level: "warn",
    msg: "reconcile failed",
    object: "a/b",
    big: "1",
    err: { type: "TypeError", message: "no", stack: expect.stringContaining("logging.test.ts") },
  });
});

test("keeps a line whose field has a cycle", () => {
  const cycle = { name: "loop" };
  cycle.self = cycle;
  expect(JSON.parse(jsonLine(line({ cycle }))).fields).toContain("loop");
});

test("writes text for a terminal, which an object's contents cannot drive", () => {
  expect(textLine(line({ object: "a/b", error: "it \u009b broke" }, "\u001b[2J"))).toBe(
    '00:00:00.000 WARN  \\x1b[2J object=a/b error="it \\x9b broke"',
  );
});

test("survives a logger that throws", () => {
  const broken = () => {
    throw new Error("disk full");
  };
  expect(() => createLogger({ warn: broken }).child({ a: 1 }).warn("hello")).not.toThrow();
});

test("describes an error with what its causes add, and ends on a cycle", () => {
  const inner = new Error("refused");
  const outer = new Error("could not connect", { cause: new AggregateError([inner, "timed out"], "") });
  inner.cause = outer;
  expect(describeError(outer)).toBe("could not connect: refused: timed out");
});
