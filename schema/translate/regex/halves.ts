// Without the u flag JavaScript matches UTF-16 units, so `.` or `[^/]` takes half of an emoji where RE2 takes it whole.
import type { AST } from "@eslint-community/regexpp";
import { isAtom, matchesHalves } from "./atoms.js";

interface Edges {
  /** May match no text, or only text that it could as well leave to a neighbour. */
  skippable: boolean;
  /** May need a half at its start, or at its end. */
  first: boolean;
  last: boolean;
  /** Two parts inside may each need a half of one character. */
  shares: boolean;
}

const NOTHING: Edges = { skippable: true, first: false, last: false, shares: false };

/** Whether two parts of the pattern may share one character, as in `^\S.*\S$`. RE2 would then find too few. */
export function maySplitCharacter(pattern: AST.Pattern, flags: string): boolean {
  return !/[uv]/.test(flags) && edgesOf(pattern, flags).shares;
}

/** Whether this one-unit atom has whole characters or anchors on both sides, so that it can never take a half. */
export function isHemmedIn(atom: AST.Element, flags: string): boolean {
  if (atom.parent.type !== "Alternative" || flags.includes("m")) return false;
  const { elements } = atom.parent;
  const index = elements.indexOf(atom);
  return [elements[index - 1], elements[index + 1]].every((neighbour) => {
    if (neighbour?.type === "Assertion") return neighbour.kind === "start" || neighbour.kind === "end";
    return neighbour !== undefined && isAtom(neighbour) && !matchesHalves(neighbour, flags);
  });
}

function edgesOf(node: AST.Node, flags: string): Edges {
  if (isAtom(node)) {
    const half = matchesHalves(node, flags);
    return { skippable: false, first: half, last: half, shares: false };
  }
  if (node.type === "Alternative") return node.elements.map((part) => edgesOf(part, flags)).reduce(followedBy, NOTHING);
  if (node.type === "Quantifier") {
    if (isAtom(node.element)) return node.min === 0 ? NOTHING : edgesOf(node.element, flags);
    const body = edgesOf(node.element, flags);
    const shares = body.shares || (node.max > 1 && body.first && body.last);
    return { ...body, shares, skippable: body.skippable || node.min === 0 };
  }
  if (!("alternatives" in node)) return NOTHING;
  const options = node.alternatives.map((option) => edgesOf(option, flags));
  const some = (key: keyof Edges) => options.some((option) => option[key]);
  return { skippable: some("skippable"), first: some("first"), last: some("last"), shares: some("shares") };
}

function followedBy(left: Edges, right: Edges): Edges {
  return {
    skippable: left.skippable && right.skippable,
    first: left.first || (left.skippable && right.first),
    last: right.last || (right.skippable && left.last),
    shares: left.shares || right.shares || (left.last && right.first),
  };
}
