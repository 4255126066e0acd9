import type { AST } from "@eslint-community/regexpp";
import { parsePattern, toRe2 } from "../../../schema/translate/regex/re2.js";
import type { Expression } from "./expression.js";

/**
 * The RE2 pattern as a JavaScript regex, if it means the same in both: that is, if `crd()` would write it back
 * unchanged. Any other pattern is left to the server.
 */
export function regexOf(pattern: string): Expression | undefined {
  if (pattern.length > 2000 || !/^[ -~\p{L}\p{N}]+$/u.test(pattern)) return undefined;
  for (const flags of ["", "u"]) {
    try {
      const { source } = new RegExp(pattern, flags);
      const back = toRe2({ source, flags });
      if ("pattern" in back && back.pattern === pattern && !backtracks(parsePattern(source, flags), false)) {
        return { kind: "regex", source, flags };
      }
    } catch {
      // JavaScript does not have this syntax.
    }
  }
  return undefined;
}

/**
 * Whether a repeat holds another with nothing fixed between its rounds, as in `(a+)*`. RE2 takes that in its stride,
 * but JavaScript can take exponential time.
 */
function backtracks(node: AST.Node, repeated: boolean): boolean {
  if (node.type === "Quantifier")
    return (repeated && node.max > 1) || backtracks(node.element, repeated || node.max > 1);
  if (node.type === "Alternative") {
    const fixed = node.elements.filter((element) => element.type !== "Quantifier" || element.min > 0);
    return node.elements.some((element) => backtracks(element, repeated && fixed.every((each) => each === element)));
  }
  return "alternatives" in node && node.alternatives.some((alternative) => backtracks(alternative, repeated));
}
