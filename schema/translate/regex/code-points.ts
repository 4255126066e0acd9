type Range = readonly [first: number, last: number];

const LAST_CODE_POINT = 0x10ffff;
export const ASTRAL: Range = [0x10000, LAST_CODE_POINT];
const AROUND_SURROGATES: readonly Range[] = [
  [0, 0xd7ff],
  [0xe000, 0xffff],
];

const matched = new Map<string, readonly Range[]>();
const texts = new Map<Range, string>();

/**
 * The code points that a one-character pattern matches, found by running it. JavaScript's own engine thus decides what
 * case folding and each class mean. Without the `u` flag, an astral code point counts when its halves do.
 */
export function rangesOf(atom: string, flags: string): readonly Range[] {
  const key = `${flags}/${atom}`;
  let ranges = matched.get(key);
  if (!ranges) {
    const runs = new RegExp(`(?:${atom}){1,4096}`, `g${flags}`);
    const found = AROUND_SURROGATES.flatMap((block) => scan(block, runs));
    if (/[uv]/.test(flags) && /\\[pPu]|[\u{10000}-\u{10ffff}]/u.test(atom)) found.push(...scan(ASTRAL, runs));
    else if ("\u{10ffff}".match(runs)) found.push(ASTRAL);
    ranges = join(found);
    matched.set(key, ranges);
  }
  return ranges;
}

/** The shorter of the class and its negation, in RE2's syntax. */
export function printRanges(ranges: readonly Range[]): string {
  const [first] = ranges;
  if (!first) return "[^\\s\\S]";
  if (ranges.length === 1 && first[0] === first[1]) return printCodePoint(first[0], false);
  const others = complement(ranges);
  if (others.length === 0) return "[\\s\\S]";
  return first[0] === 0 && others.length <= ranges.length ? `[^${printMembers(others)}]` : `[${printMembers(ranges)}]`;
}

export function printMembers(ranges: readonly Range[]): string {
  const print = ([first, last]: Range) =>
    printCodePoint(first, true) + (last > first + 1 ? "-" : "") + (last > first ? printCodePoint(last, true) : "");
  return ranges.map(print).join("");
}

const CONTROLS: Record<number, string> = { 9: "\\t", 10: "\\n", 11: "\\v", 12: "\\f", 13: "\\r" };

export function printCodePoint(codePoint: number, inClass: boolean): string {
  if (codePoint < 0x20 || codePoint > 0x7e)
    return CONTROLS[codePoint] ?? `\\x{${codePoint.toString(16).toUpperCase()}}`;
  const character = String.fromCodePoint(codePoint);
  return (inClass ? "\\[]^-" : "\\^$.|?*+()[]{}").includes(character) ? `\\${character}` : character;
}

/** A pattern that matches this text and nothing else in it has meaning. */
export function quote(text: string): string {
  return Array.from(text, (character) => printCodePoint(character.codePointAt(0) ?? 0, false)).join("");
}

function complement(ranges: readonly Range[]): Range[] {
  const gaps: Range[] = [];
  let next = 0;
  for (const [first, last] of [...ranges, [LAST_CODE_POINT + 1, 0] as const]) {
    if (first > next && !(next === 0xd800 && first === 0xe000)) gaps.push([next, first - 1]);
    next = last + 1;
  }
  return gaps;
}

function scan(block: Range, runs: RegExp): Range[] {
  const width = block === ASTRAL ? 2 : 1;
  return Array.from(textOf(block).matchAll(runs), (run) => {
    const first = block[0] + run.index / width;
    return [first, first + run[0].length / width - 1];
  });
}

function textOf(block: Range): string {
  let text = texts.get(block);
  if (text !== undefined) return text;
  text = "";
  for (let start = block[0]; start <= block[1]; start += 2048) {
    const codePoints: number[] = [];
    for (let codePoint = start; codePoint < start + 2048; codePoint++) codePoints.push(codePoint);
    text += String.fromCodePoint(...codePoints);
  }
  // The astral planes take 4 MB, and are seldom needed twice.
  if (block !== ASTRAL) texts.set(block, text);
  return text;
}

/** Joins neighbours, across the surrogates too: no string on the wire holds one. */
function join(ranges: readonly Range[]): Range[] {
  const joined: [number, number][] = [];
  for (const [first, last] of ranges) {
    const previous = joined.at(-1);
    if (previous && (previous[1] + 1 === first || (previous[1] === 0xd7ff && first === 0xe000))) previous[1] = last;
    else joined.push([first, last]);
  }
  return joined;
}
