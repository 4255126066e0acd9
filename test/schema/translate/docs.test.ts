import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { z } from "zod";
import { k8s } from "../../../schema/k8s.js";
import { fieldOf, problemsIn } from "./widget.js";

const page = readFileSync(new URL("../../../docs/schemas.md", import.meta.url), "utf8").replace(/ +\|/g, " |");

/** The code in the first two cells of each row, of every table with these headings. */
function rowsOf(headings: string): [code: string, expected: string[]][] {
  const tables = page.split("\n\n").filter((block) => block.startsWith(headings));
  const lines = tables.flatMap((table) => table.split("\n").slice(2));
  return lines.flatMap((line) => {
    const [codes = [], expected = []] = line
      .split(" | ")
      .map((cell) => Array.from(cell.matchAll(/`(.+?)`/g), ([, code = ""]) => code));
    return codes.map((code): [string, string[]] => [code, expected]);
  });
}

const evaluate = (code: string): z.ZodType => new Function("z", "k8s", `return ${code}`)(z, k8s);
const translated = rowsOf("| Zod | CRD |");
const refused = rowsOf("| Zod | The error says |");

test("the page has its tables, and every k8s name", () => {
  expect(translated.length).toBeGreaterThan(60);
  expect(refused.length).toBeGreaterThan(30);
  expect(Object.keys(k8s).filter((name) => !page.includes(`\n| \`k8s.${name}(`))).toEqual([]);
});

test.for(translated)("%s gives the CRD that the page shows", ([code, [shown = ""]]) => {
  const expected = parse(shown, (_key: unknown, value: unknown) => (value === "…" ? expect.anything() : value));
  expect(fieldOf(evaluate(code))).toEqual(expected);
});

test.for(refused)("%s is refused in the words that the page shows", ([code, phrases]) => {
  const problems = problemsIn(evaluate(code));
  expect(problems).toHaveLength(1);
  expect(problems[0]?.path).toMatch(/^spec\.v/);
  for (const phrase of phrases) expect(problems[0]?.message).toContain(phrase);
});
