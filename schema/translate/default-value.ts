import { type Node, someNode } from "./node.js";
import type { Reading } from "./reading.js";
import { asJson, fingerprint } from "./wire-value.js";

type Parsed = { success: true; data: unknown } | { success: false; error: { issues: readonly Issue[] } };
interface Issue {
  readonly path: readonly PropertyKey[];
  readonly message: string;
}

interface DefaultSource {
  read(): unknown;
  /** Runs the schema that the default stands in for. */
  parse(wire: unknown): Parsed;
  /** Given when the default is a decoded value, as with Zod 4's `.default()`; its wire form must decode back to it. */
  encode?: ((decoded: unknown) => Parsed) | undefined;
}

/** Gives the node a default with which the server stores what Zod would decode, or reports why there is none. */
export function setDefault(node: Node, source: DefaultSource, reading: Reading): void {
  const given = source.read();
  node.optional = true;
  if (given === undefined || someNode(node, (part) => part.kind === "refused")) return;
  reading.defaults.push({ path: node.path, first: given, read: source.read });

  const changes = someNode(node, (part) => part.rewritten === true);
  const encoded = changes && source.encode ? attempt(source.encode, given) : undefined;
  const wire = asJson(encoded?.success ? encoded.data : given);
  const problem = judge(given, wire, source);
  if (problem === undefined) node.default = wire;
  else if (changes && source.encode && !encoded) {
    reading.report(
      node.path,
      "the default is a transformed value, and its wire form is unknown. Give that to .prefault().",
    );
  } else reading.report(node.path, problem);
}

function judge(given: unknown, wire: unknown, source: DefaultSource): string | undefined {
  if (wire === undefined) return "the default is not JSON. Give a value that its schema can put on the wire.";
  const parsed = attempt(source.parse, asJson(wire));
  if (!parsed) return "the default's schema is asynchronous, or throws on it. Make it synchronous.";
  if (!parsed.success) {
    const issues = parsed.error.issues.map(({ path, message }) => [path.join("."), message].filter(Boolean).join(": "));
    return `the default fails its own schema (${issues.join("; ")}). Change the default or the schema.`;
  }
  if (source.encode && fingerprint(parsed.data) !== fingerprint(given)) {
    return `.default() skips parsing and the server does not: it would give ${fingerprint(parsed.data)}. Use .prefault(), or give that value.`;
  }
  return undefined;
}

function attempt(run: (value: unknown) => Parsed, value: unknown): Parsed | undefined {
  try {
    return run(value);
  } catch {
    return undefined;
  }
}

/** A random choice among few values repeats itself by chance. */
const REREADS = 8;

/** Reports each default that is made afresh, from a counter, a random source or the clock. */
export function reportChangingDefaults(reading: Reading): void {
  // Zod does not show whether a default is a function, and two reads of the clock differ only across a tick.
  // The count bounds the wait under fake timers.
  const start = Date.now();
  if (reading.defaults.some(({ first }) => /\d{4}/.test(fingerprint(first)) || typeof first === "string")) {
    for (let spins = 0; spins < 100_000 && Date.now() === start; spins++);
  }
  for (const { path, first, read } of reading.defaults) {
    const expected = fingerprint(first);
    if (!isNow(first) && Array.from({ length: REREADS }, read).every((next) => fingerprint(next) === expected))
      continue;
    reading.report(
      path,
      "the default changes on each call, and a CRD holds one value. Give a constant, or make the field optional and fill it in the controller.",
    );
  }
}

/** Catches the clock cut to whole seconds, which one tick does not change. */
function isNow(value: unknown): boolean {
  const time = typeof value === "number" ? value * 1000 : typeof value === "string" ? Date.parse(value) : Number.NaN;
  return Math.abs(time - Date.now()) < 2000;
}
