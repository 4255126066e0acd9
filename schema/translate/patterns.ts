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

/** Requires a match of a user's regex. */
export function addPattern(node: Node, regex: Regex): void {
  const translation = toRe2(regex);
  if ("pattern" in translation) constrain(node.limits, translation);
  else cannotEnforce(node, `the pattern ${translation.problem}`);
}

/** Requires a match of one of Zod's own regexes. Each lookahead at its start becomes a pattern of its own. */
export function addFormatPattern(node: Node, { source, flags }: Regex): void {
  const lookaheads = [];
  if (source.startsWith("^(?")) {
    const { alternatives } = parsePattern(source, flags);
    for (const element of (alternatives.length === 1 && alternatives[0]?.elements.slice(1)) || []) {
      if (element.type !== "Assertion" || element.kind !== "lookahead") break;
      lookaheads.push(element);
    }
  }
  const last = lookaheads.at(-1);
  addPattern(node, { source: last ? `^${source.slice(last.end)}` : source, flags });
  for (const { raw, negate, alternatives } of lookaheads) {
    const body = raw.slice(3, -1);
    const part = toRe2({ source: alternatives.length > 1 ? `^(?:${body})` : `^${body}`, flags });
    if ("problem" in part) cannotEnforce(node, `the pattern ${part.problem}`);
    else constrain(node.limits, negate ? { not: part } : part);
  }
}
