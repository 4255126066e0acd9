import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { writeFiles } from "../../../src/cli/write-files.js";
import { scratch } from "./command-line.js";

function contents(folder: string): Record<string, string> {
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" });
  const read = (path: string): string => (statSync(path).isDirectory() ? "folder" : readFileSync(path, "utf8"));
  return Object.fromEntries(names.map((name) => [name, read(join(folder, name))]));
}

function filesIn(folder: string, texts: Record<string, string | undefined>): Parameters<typeof writeFiles>[0] {
  return Object.entries(texts).map(([name, text]) => ({ path: join(folder, name), text }));
}

test("makes the folders, and leaves a file that is already right alone", () => {
  const folder = scratch({ same: "1" });
  expect(writeFiles(filesIn(folder, { same: "1", "a/b/new": "2" }))).toEqual([join(folder, "a/b/new")]);
  expect(contents(folder)).toEqual({ same: "1", a: "folder", "a/b": "folder", "a/b/new": "2" });
});

test("writes nothing when one file is the user's", () => {
  const folder = scratch({ mine: "precious" });
  expect(() => writeFiles(filesIn(folder, { first: "1", mine: "2" }))).toThrow(/mine already exists.*--force/);
  expect(contents(folder)).toEqual({ mine: "precious" });
});

test("replaces and removes its own files, but removes no other", () => {
  const folder = scratch({ own: "# generated", stale: "# generated", mine: "precious" });
  const rule = { replaceable: (text: string) => text.startsWith("# generated") };
  expect(() => writeFiles(filesIn(folder, { mine: undefined }), rule)).toThrow(/already exists/);
  writeFiles(filesIn(folder, { own: "new", stale: undefined }), rule);
  expect(contents(folder)).toEqual({ own: "new", mine: "precious" });
});

test("with force, writes through a link and keeps the file's mode", () => {
  const folder = scratch({ real: "old" });
  chmodSync(join(folder, "real"), 0o750);
  symlinkSync("real", join(folder, "link"));
  writeFiles(filesIn(folder, { link: "new" }), { force: true });
  expect(contents(folder)).toEqual({ real: "new", link: "new" });
  expect(lstatSync(join(folder, "link")).isSymbolicLink()).toBe(true);
  expect(statSync(join(folder, "real")).mode & 0o777).toBe(0o750);
});

test("puts everything back when the last step fails", () => {
  const folder = scratch({ old: "before" });
  // `clash` is made as a folder for the second file, so the third cannot take its place.
  const files = filesIn(folder, { old: "after", "clash/inner": "1", clash: "2" });
  expect(() => writeFiles(files, { force: true })).toThrow(/cannot write .*clash/);
  expect(contents(folder)).toEqual({ old: "before" });
});

test("never replaces a folder, even with force", () => {
  const folder = scratch({ "a/b": "1" });
  expect(() => writeFiles(filesIn(folder, { a: "2" }), { force: true })).toThrow(/it is a folder/);
});
