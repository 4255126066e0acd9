import { constrain } from "./limits.js";
import { cannotEnforce, type Node } from "./node.js";
import { parsePattern, toRe2 } from "./regex/re2.js";

type Regex = Pick<RegExp, "source" | "flags">;

const HEX = "[0-9a-fA-F]{1,4}";
const OCTET = "(25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)";
const IPV4 = `(${OCTET}\\.){3}${OCTET}`;
const before = (most: number) => (most === 0 ? "" : `((${HEX}:){0,${most - 1}}${HEX})?`);
const withTail = [`(${HEX}:){6}`, ...[0, 1, 2, 3, 4, 5].map((most) => `${before(most)}::(${HEX}:){${5 - most}}`)];

/** RFC 3986's grammar, which is what the URL parser behind Zod's check accepts. Not anchored. */
export const IPV6 = `((${withTail.join("|")})(${HEX}:${HEX}|${IPV4})|${before(6)}::${HEX}|${before(7)}::)`;
export const BASE64 = "^([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$";
export const BASE64URL = "^([A-Za-z0-9_-]{4})*([A-Za-z0-9_-]{2,3})?$";
export const JWT = "^[^.]+\\.[^.]*\\.[^.]*$";

/** Requires a match of a regex, or with `negate` forbids one. */
export function addPattern(node: Node, regex: Regex, negate = false): void {
  const translation = toRe2(regex);
  if ("pattern" in translation) constrain(node.limits, negate ? { not: translation } : translation);
  else cannotEnforce(node, `the pattern ${translation.problem}`);
}

interface Part extends Regex {
  negate: boolean;
}

const splits = new Map<string, Part[]>();

/** Requires a match of one of Zod's own regexes. Each lookahead at its start becomes a pattern of its own. */
export function addFormatPattern(node: Node, { source, flags }: Regex): void {
  const key = `${flags}/${source}`;
  const parts = splits.get(key) ?? split(source, flags);
  splits.set(key, parts);
  for (const part of parts) addPattern(node, part, part.negate);
}

function split(source: string, flags: string): Part[] {
  const { alternatives } = parsePattern(source, flags);
  const [start, ...elements] = (alternatives.length === 1 && alternatives[0]?.elements) || [];
  const lookaheads: Part[] = [];
  let rest = source;
  for (const element of start?.raw === "^" ? elements : []) {
    if (element.type !== "Assertion" || element.kind !== "lookahead") break;
    const body = element.raw.slice("(?=".length, -1);
    lookaheads.push({
      source: element.alternatives.length > 1 ? `^(?:${body})` : `^${body}`,
      flags,
      negate: element.negate,
    });
    rest = `^${source.slice(element.end)}`;
  }
  return [{ source: rest, flags, negate: false }, ...lookaheads];
}
