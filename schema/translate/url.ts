// Zod asks the WHATWG parser, which no pattern can equal. These refuse only what that parser is sure to refuse.
import { constrain } from "./limits.js";
import { cannotEnforce, type Node } from "./node.js";
import { parsePattern, toRe2 } from "./regex/re2.js";

/** What the parser trims, or removes wherever it stands. */
const BLANK = "\\x00-\\x20\\p{Z}\\x{FEFF}";
const START = `^[${BLANK}]*`;
const SCHEME = `${START}[a-zA-Z][a-zA-Z0-9+.\\t\\n\\r-]*:`;

/** Hosts that the parser refuses after a scheme such as https: none, one with a space or the like, and a bad port. */
const BAD_HOSTS = [
  ":\\d*",
  "[\\w.-]*([<>^|]| +[\\w.-])[\\w .<>^|:-]*",
  "[\\w.-]+:(\\d*[a-z-][\\w-]*|0*([1-9]\\d{5,}|[7-9]\\d{4}|6[6-9]\\d{3}|65[6-9]\\d\\d|655[4-9]\\d|6553[6-9]))",
];
/** An address, or a plain ASCII host that has no dot, has an underscore or does not end in two letters or more. */
const NOT_A_DOMAIN = "([\\w-]+|[\\w.-]*\\.([a-z]?|[\\w-]*[\\d-][\\w-]*)|[\\w.-]*_[\\w.-]*|\\[[\\w:.]*\\])(:\\d*)?";

interface UrlOptions {
  protocol?: RegExp | undefined;
  /** The scheme must be followed by `//`. */
  slashes?: boolean;
  hostname?: "domain" | "custom" | undefined;
}

export function addUrl(node: Node, { protocol, slashes, hostname }: UrlOptions = {}): void {
  const bad = hostname === "domain" ? [...BAD_HOSTS, NOT_A_DOMAIN] : BAD_HOSTS;
  const scheme = slashes ? `(?i)${START}https?://` : protocol ? schemePattern(protocol) : SCHEME;
  constrain(node.limits, { pattern: scheme ?? SCHEME, not: { pattern: withHost(bad) } });
  if (scheme === undefined)
    cannotEnforce(
      node,
      "the URL's protocol pattern is more than names between ^ and $, as in /^(https?|s3)$/, so it needs a URL parser",
    );
  if (hostname === "custom") cannotEnforce(node, "a hostname pattern on a URL needs a URL parser");
}

function withHost(hosts: readonly string[]): string {
  return `(?i)^(https?|wss?|ftp):[/\\\\]*([?#]|$|([\\w.:%-]*@)?(${hosts.join("|")})([/\\\\?#]|$))`;
}

function schemePattern(protocol: RegExp): string | undefined {
  const [, body] = /^\^((?:[\w?+|()-]|(?<=\(\?):|\\[.+])+)\$$/.exec(protocol.source) ?? [];
  if (body === undefined || parsePattern(protocol.source, protocol.flags).alternatives.length > 1) return undefined;
  const translation = toRe2({ source: body, flags: "" });
  if ("problem" in translation) return undefined;
  return `(?i)${START}(${translation.pattern}:|[a-z][a-z0-9+.-]*[\\t\\n\\r])`;
}
