// The parts of a pattern that match one character.
import type { AST } from "@eslint-community/regexpp";
import { ASTRAL, printCodePoint, printMembers, printRanges, rangesOf } from "./code-points.js";

type Atom = AST.Character | AST.CharacterClass | AST.CharacterSet | AST.ExpressionCharacterClass;

/** Thrown with what the pattern does that RE2 cannot, as the end of "the pattern …". */
export class UnsupportedPattern extends Error {}

const SPLITS_CHARACTER = "splits a character beyond U+FFFF for want of the u flag";
const GO_CATEGORIES = /^(L[lmotu]?|M[cen]?|N[dlo]?|P[cdefios]?|S[ckmo]?|Z[lps]?|C[cfo])$/;
const GO_SCRIPTS = /^(Arabic|Cyrillic|Devanagari|Greek|Han|Hangul|Hebrew|Hiragana|Katakana|Latin|Thai)$/;

export function isAtom(node: AST.Node): node is Atom {
  return /^(Character|CharacterClass|CharacterSet|ExpressionCharacterClass)$/.test(node.type);
}

/** Keeps the user's spelling where RE2 reads it the same way, and spells out the code points elsewhere. */
export function printAtom(atom: Atom, flags: string): string {
  if (!/[uv]/.test(flags)) assertWholeCharacters(atom, flags);
  if (flags.includes("v") && mayMatchStrings(atom)) throw new UnsupportedPattern("uses a class of strings");
  // RE2's (?i) also folds K to the Kelvin sign and S to the long s, which JavaScript's does not without the u flag.
  const folds =
    flags.includes("i") &&
    !(atom.type === "Character" && /^[^a-zA-Z\u0080-\uffff]$/.test(String.fromCodePoint(atom.value)));
  return (folds ? undefined : asWritten(atom)) ?? printRanges(rangesOf(sourceOf(atom, flags), flags));
}

/** Whether it matches either half of a character beyond U+FFFF, which RE2 sees whole. */
export function matchesHalves(atom: Atom, flags: string): boolean {
  return !/[uv]/.test(flags) && atom.type !== "Character" && new RegExp(atom.raw, flags).test("\ud83d");
}

export function printWithoutAstral(atom: Atom, flags: string): string {
  const below = rangesOf(atom.raw, flags).filter(([first]) => first < ASTRAL[0]);
  return printRanges(below.map(([first, last]) => [first, Math.min(last, 0xffff)]));
}

function asWritten(atom: Atom): string | undefined {
  if (atom.type === "Character") return printCharacter(atom, false);
  if (atom.type === "CharacterSet") return printSet(atom);
  if (atom.type !== "CharacterClass" || atom.elements.length === 0) return undefined;
  const members = atom.elements.map((member, index) => {
    if (member.type === "CharacterClassRange") {
      return `${printCharacter(member.min, true)}-${printCharacter(member.max, true)}`;
    }
    if (member.type === "CharacterSet") {
      return member.raw === "\\s" ? printMembers(rangesOf("\\s", "")) : printSet(member);
    }
    if (member.type !== "Character") return undefined;
    const atEdge = index === 0 || index === atom.elements.length - 1;
    return (member.raw === "-" && atEdge) || (member.raw === "^" && index > 0)
      ? member.raw
      : printCharacter(member, true);
  });
  if (members.includes(undefined) || atom.elements.some(touchesSurrogates)) return undefined;
  return `[${atom.negate ? "^" : ""}${members.join("")}]`;
}

function printCharacter({ raw, value }: AST.Character, inClass: boolean): string {
  // A slash is escaped only because a JavaScript literal needs it.
  const sameInRe2 = /^\\[!-.:-@[-`{-~]$/.test(raw) || /^[\p{L}\p{N}]$/u.test(raw) || (!inClass && /^[\]}]$/.test(raw));
  return sameInRe2 ? raw : printCodePoint(value, inClass);
}

function printSet(set: AST.CharacterSet): string | undefined {
  if (set.kind === "digit" || set.kind === "word") return set.raw;
  if (set.kind !== "property") return undefined;
  const name = set.value ?? set.key;
  const known = /^(Script|sc)$/.test(set.key) ? GO_SCRIPTS.test(name) : GO_CATEGORIES.test(name);
  return known ? `\\${set.negate ? "P" : "p"}{${name}}` : undefined;
}

function sourceOf(atom: Atom, flags: string): string {
  if (atom.type !== "Character") return atom.raw;
  const hex = atom.value.toString(16).padStart(4, "0");
  return /[uv]/.test(flags) ? `\\u{${hex}}` : `\\u${hex}`;
}

function touchesSurrogates(node: AST.Node): boolean {
  if (node.type === "CharacterClassRange") return node.min.value <= 0xdfff && node.max.value >= 0xd800;
  return node.type === "Character" && node.value >= 0xd800 && node.value <= 0xdfff;
}

function assertWholeCharacters(atom: Atom, flags: string): void {
  if (touchesSurrogates(atom)) throw new UnsupportedPattern(SPLITS_CHARACTER);
  if (atom.type !== "CharacterClass" || !atom.elements.some(touchesSurrogates)) return;
  const halves = Array.from({ length: 0x800 }, (_, offset) => String.fromCharCode(0xd800 + offset)).join("");
  const count = halves.match(new RegExp(atom.raw, `g${flags}`))?.length ?? 0;
  if (count !== 0 && count !== halves.length) throw new UnsupportedPattern(SPLITS_CHARACTER);
}

function mayMatchStrings(atom: Atom): boolean {
  return /\\q\{|\\p\{(RGI_|Basic_Emoji|Emoji_Keycap_Sequence)/.test(atom.raw);
}
