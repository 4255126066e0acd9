import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";

const read = (path: string) => readFileSync(new URL(path, import.meta.url), "utf8");
const unindented = (text: string) => text.replace(/^ +/gm, "").trim();

test("the walkthrough's code is this example's", () => {
  const files = readdirSync(new URL(".", import.meta.url)).filter((name) => name.endsWith(".ts"));
  const source = unindented(files.map(read).join("\n"));
  const blocks = read("../../docs/walkthrough.md").matchAll(/^```ts.*\n([\s\S]*?)^```/gm);
  const excerpts = [...blocks].flatMap(([, code = ""]) => code.split("\n\n").map(unindented));

  expect(excerpts.length).toBeGreaterThan(10);
  expect(excerpts.filter((excerpt) => !source.includes(excerpt))).toEqual([]);
});
