import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { kubezod, scratch } from "./command-line.js";
import { crdWithFields } from "./sample-crd.js";

const upTo = (maximum: number): string => stringify(crdWithFields({ size: { type: "integer", maximum } }));

test("prints its version, and help for a command", async () => {
  const { version } = JSON.parse(readFileSync(new URL("../../../package.json", import.meta.url), "utf8"));
  expect(await kubezod(["--version"])).toEqual({ code: 0, stdout: `${version}\n`, stderr: "" });
  expect(await kubezod(["import", "--help"])).toMatchObject({ code: 0, stdout: expect.stringContaining("--cluster") });
});

test.each([
  [[], /^Usage: kubezod/],
  [["imprt"], /Did you mean import/],
  [["import"], /^error: name a file of CRDs/],
  [["import", "absent.yaml"], /^error: cannot read absent\.yaml: no such file\.\n$/],
  [["import", "a.yaml", "--out", "a.yaml", "--force"], /^error: a\.yaml is the input/],
  [["diff", "a.yaml", "broken.ts"], /^error: cannot load broken\.ts: no luck\n$/],
])("exits with 2, and prints no stack trace, for %j", async (args, message) => {
  const cwd = scratch({ "a.yaml": upTo(1), "broken.ts": 'throw new Error("no luck" as string);' });
  const { code, stdout, stderr } = await kubezod(args, { cwd });
  expect({ code, stdout, stderr }).toEqual({ code: 2, stdout: "", stderr: expect.stringMatching(message) });
  expect(stderr).not.toMatch(/^\s+at /m);
});

test("keeps its verdict, and says nothing, when the reader of its output has gone", async () => {
  const cwd = scratch({ "old.yaml": upTo(2), "new.yaml": upTo(1) });
  const result = await kubezod(["diff", "old.yaml", "new.yaml"], { cwd, closeStdout: true });
  expect(result).toMatchObject({ code: 1, stderr: "" });
});

describe("import", () => {
  test("reads stdin, and takes --version as the API version", async () => {
    const result = await kubezod(["import", "-", "--version", "v1"], { stdin: upTo(3) });
    expect(result).toEqual({ code: 0, stdout: expect.stringContaining("export const Widget"), stderr: "" });
  });

  test("overwrites a file only with --force", async () => {
    const cwd = scratch({ "a.yaml": upTo(3), "out.ts": "mine" });
    const args = ["import", "a.yaml", "--out", "out.ts"];
    expect(await kubezod(args, { cwd })).toMatchObject({ code: 2, stderr: expect.stringContaining("--force") });
    expect(readFileSync(join(cwd, "out.ts"), "utf8")).toBe("mine");
    expect(await kubezod([...args, "--force"], { cwd })).toMatchObject({ code: 0, stdout: "" });
    expect(readFileSync(join(cwd, "out.ts"), "utf8")).toContain("z.int().max(3)");
    expect(readdirSync(cwd)).toEqual(["a.yaml", "out.ts"]);
  });
});

describe("diff", () => {
  test("exits with 0 on a safe change", async () => {
    const cwd = scratch({ "new.yaml": upTo(2) });
    expect(await kubezod(["diff", "-", "new.yaml"], { cwd, stdin: upTo(1) })).toEqual({
      code: 0,
      stdout: "1 safe change:\n  widgets.example.com v1\n    spec.size: maximum loosened from 1 to 2\n",
      stderr: "",
    });
  });

  test("loads TypeScript as it is, and ends though the module logs and leaves a timer", async () => {
    const cwd = scratch({
      "old.yaml": upTo(5),
      "limit.ts": "export enum Limit { Size = 3 }",
      "new.ts": `
        import { defineResource } from "kubezod/schema";
        import { z } from "zod";
        import { Limit } from "./limit.js";
        console.log("loading");
        setInterval(() => {}, 1000);
        const spec = await Promise.resolve(z.object({ size: z.int().max(Limit.Size).optional() }));
        export default defineResource({
          group: "example.com", version: "v1", kind: "Widget", plural: "widgets", scope: "Namespaced", spec,
        });`,
    });
    expect(await kubezod(["diff", "old.yaml", "new.ts"], { cwd })).toEqual({
      code: 1,
      stdout: "1 breaking change:\n  widgets.example.com v1\n    spec.size: maximum tightened from 5 to 3\n",
      stderr: "loading\n",
    });
  });
});
