import { type AST, RegExpParser } from "@eslint-community/regexpp";
import { isAtom, matchesHalves, printAtom, printWithoutAstral, UnsupportedPattern } from "./atoms.js";
import { ASTRAL, printCodePoint, printRanges } from "./code-points.js";
import { isHemmedIn, maySplitCharacter } from "./halves.js";

type Translation = { readonly pattern: string } | { readonly problem: string };

/** RE2 refuses a larger count, and nested counts whose product is larger. */
const MAX_REPEAT = 1000;
const MAX_UNROLLED = 100_000;
const LINE_BREAK = "[\\n\\r\\x{2028}\\x{2029}]";

const translated = new Map<string, Translation>();

/** A pattern for Go's RE2 that accepts every string that the JavaScript one does, and as nearly as can be no other. */
export function toRe2(regex: { readonly source: string; readonly flags: string }): Translation {
  const key = `${regex.flags}/${regex.source}`;
  let translation = translated.get(key);
  if (!translation) {
    translation = translate(regex.source, regex.flags);
    translated.set(key, translation);
  }
  return translation;
}

export function parsePattern(source: string, flags: string): AST.Pattern {
  const mode = { unicode: flags.includes("u"), unicodeSets: flags.includes("v") };
  return new RegExpParser().parsePattern(source, 0, source.length, mode);
}

function translate(source: string, allFlags: string): Translation {
  const flags = allFlags.replace(/[dgy]/g, "");
  try {
    const tree = parsePattern(source, flags);
    if (unrolledSize(tree) > MAX_UNROLLED) throw new UnsupportedPattern(`repeats over ${MAX_UNROLLED} times`);
    const body = printOptions(tree, flags);
    const pattern = allFlags.includes("y") ? `^(?:${body})` : body;
    // RE2 cannot count halves, so a string that has them is left to the controller.
    return { pattern: maySplitCharacter(tree, flags) ? `${pattern}|${printRanges([ASTRAL])}` : pattern };
  } catch (error) {
    if (error instanceof UnsupportedPattern) return { problem: error.message };
    throw error;
  }
}

function printOptions(node: AST.Pattern | AST.Group | AST.CapturingGroup, flags: string): string {
  return node.alternatives.map(({ elements }) => printSequence(elements, flags)).join("|");
}

function printSequence(elements: readonly AST.Element[], flags: string): string {
  let text = "";
  let skip = false;
  for (const [index, element] of elements.entries()) {
    const pair: number | undefined = skip ? undefined : surrogatePair(element, elements[index + 1]);
    if (!skip) text += pair === undefined ? printElement(element, flags) : printCodePoint(pair, false);
    skip = pair !== undefined;
  }
  return text;
}

function printElement(node: AST.Element, flags: string): string {
  switch (node.type) {
    case "Assertion":
      return printAssertion(node, flags);
    case "Backreference":
      throw new UnsupportedPattern("uses a backreference");
    case "CapturingGroup":
      return `(${printOptions(node, flags)})`;
    case "Group":
      if (node.modifiers) throw new UnsupportedPattern("changes flags inside a group");
      return `(?:${printOptions(node, flags)})`;
    case "Quantifier":
      return printQuantifier(node, flags);
    default: {
      const text = printAtom(node, flags);
      return matchesHalves(node, flags) && isHemmedIn(node, flags) ? printWithoutAstral(node, flags) : text;
    }
  }
}

function printAssertion(node: AST.Assertion, flags: string): string {
  if (node.kind === "lookahead" || node.kind === "lookbehind") throw new UnsupportedPattern(`uses ${node.kind}`);
  if (node.kind === "word" && /i.*[uv]/.test(flags)) {
    throw new UnsupportedPattern(
      `uses ${node.raw} with both the i and u flags (the Kelvin sign is then a word character)`,
    );
  }
  if (node.kind === "word" || !flags.includes("m")) return node.raw;
  // RE2's (?m) knows only \n. At the edge of the pattern the line break can be matched instead.
  if (!isAtEdge(node, node.kind === "start" ? 0 : -1)) {
    throw new UnsupportedPattern(`uses ${node.raw} in its middle with the m flag`);
  }
  return `(?:${node.raw}|${LINE_BREAK})`;
}

function isAtEdge(node: AST.Node, edge: 0 | -1): boolean {
  if (node.type === "Pattern") return true;
  const { parent } = node;
  return parent?.type === "Alternative" && parent.elements.at(edge) === node && isAtEdge(parent.parent, edge);
}

function printQuantifier(node: AST.Quantifier, flags: string): string {
  const body = printElement(node.element, flags);
  const step = Math.floor(MAX_REPEAT / repeatsInside(node.element));
  const text =
    countOf(node) <= step
      ? body + node.raw.slice(node.element.raw.length).replace(/\b0+\B/g, "")
      : unroll(body, node, step);
  if (node.min < 2 || !isAtom(node.element) || !matchesHalves(node.element, flags)) return text;
  // An astral character counts twice in JavaScript, so with one among them fewer are enough.
  return `(?:${text}|${body}*${printRanges([ASTRAL])}${body}*)`;
}

function unroll(body: string, { min, max }: AST.Quantifier, step: number): string {
  let text = "";
  for (let left = min; left > 0; left -= step) text += `${body}{${Math.min(left, step)}}`;
  if (max === Infinity) return `${text}${body}*`;
  for (let left = max - min; left > 0; left -= step) text += `${body}{0,${Math.min(left, step)}}`;
  return text;
}

function countOf({ min, max }: AST.Quantifier): number {
  return Math.max(1, max === Infinity ? min : max);
}

/** The largest product of nested counts in what is printed for this node. */
function repeatsInside(node: AST.Node): number {
  if (node.type === "Quantifier") {
    const inside = repeatsInside(node.element);
    return inside * Math.min(countOf(node), Math.floor(MAX_REPEAT / inside));
  }
  return partsOf(node).reduce((most, part) => Math.max(most, repeatsInside(part)), 1);
}

function unrolledSize(node: AST.Node): number {
  if (node.type === "Quantifier") return countOf(node) * unrolledSize(node.element);
  return partsOf(node).reduce((sum, part) => sum + unrolledSize(part), isAtom(node) ? 1 : 0);
}

function partsOf(node: AST.Node): readonly AST.Node[] {
  if (node.type === "Alternative") return node.elements;
  return "alternatives" in node ? node.alternatives : [];
}

function surrogatePair(high: AST.Element, low: AST.Element | undefined): number | undefined {
  if (high.type !== "Character" || low?.type !== "Character" || high.value >> 10 !== 0x36 || low.value >> 10 !== 0x37) {
    return undefined;
  }
  return String.fromCharCode(high.value, low.value).codePointAt(0);
}
