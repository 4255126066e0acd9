import { expect, test } from "vitest";
import { toRe2 } from "../../../schema/translate/regex/re2.js";

const ASTRAL = "[\\x{10000}-\\x{10FFFF}]";

test.for([
  "^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$",
  "^(\\*\\.)?[\\w\\-]{1,63}$",
  "^[A-Za-z0-9!#$%&'*+\\-.^_`|~]+$",
  "^(?:0|\\d+?(ms|µs))\\b",
  "^[^:]*:[^:]+$",
])("leaves %s as it was written", (source) => {
  expect(toRe2(new RegExp(source))).toEqual({ pattern: source });
});

test.for<[RegExp, string]>([
  [/^a\/b$/g, "^a/b$"],
  [/k/i, "[Kk]"],
  [/k/iu, "[Kk\\x{212A}]"],
  [/\u00e9\x41/, "\\x{E9}A"],
  [/(?<name>a)/, "(a)"],
  [/a{2,2500}/, "a{2}a{0,1000}a{0,1000}a{0,498}"],
  [/(a{500}){3}/, "(a{500}){2}(a{500}){1}"],
  [/^.*$/s, "^[\\s\\S]*$"],
  [/a|b/y, "^(?:a|b)"],
  [/\p{Lu}\P{sc=Greek}/u, "\\p{Lu}\\P{Greek}"],
  [/😀/, "\\x{1F600}"],
  [/^[^a][^b]$/, `^[^a][^b]$|${ASTRAL}`],
  [/^[^a][^b]$/u, "^[^a][^b]$"],
  [/^[\u0080-\uffff]+$/, "^[\\x{80}-\\x{10FFFF}]+$"],
])("rewrites %s", ([regex, pattern]) => {
  expect(toRe2(regex)).toEqual({ pattern });
});

test("works out a set operation", () => {
  expect(toRe2({ source: "[[a-e]--[b-d]]", flags: "v" })).toEqual({ pattern: "[ae]" });
});

test.for([
  ["a(?!b)", "", "lookahead"],
  ["(?<=a)b", "", "lookbehind"],
  ["(?<x>a)\\k<x>", "", "backreference"],
  ["a$\\n^b", "m", "m flag"],
  ["[😀]", "", "u flag"],
  ["😀+", "", "u flag"],
  ["\\ba", "iu", "i and u flags"],
  ["[\\q{ab}]", "v", "class of strings"],
  ["(a{1000}){1000}", "", "repeats over"],
])("says why it cannot carry /%s/%s", ([source = "", flags = "", words = ""]) => {
  expect(toRe2({ source, flags })).toEqual({ problem: expect.stringContaining(words) });
});
