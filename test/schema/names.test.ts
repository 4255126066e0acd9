import { expect, test } from "vitest";
import { checkDnsLabel, checkDnsSubdomain, checkLabelValue, checkQualifiedName } from "../../schema/names.js";

const a = (length: number): string => "a".repeat(length);

test.each([
  { check: checkDnsLabel, good: ["a", "0-a", a(63)], bad: ["", "A", "a.b", "-a", "a-", "a\n", a(64)] },
  { check: checkDnsSubdomain, good: ["a.b-c.d", a(253)], bad: ["", "a..b", ".a", "a.-b", "a_b", a(254)] },
  {
    check: checkQualifiedName,
    good: ["A_b.c", "example.com/Name", `${a(253)}/${a(63)}`],
    bad: ["", "/a", "a/", "a/b/c", "A.com/b", "a b", a(64)],
  },
  { check: checkLabelValue, good: ["", "A_b.c-1", a(63)], bad: ["a/b", "a,b", "_a", "\u00e9", a(64)] },
])("$check.name takes what the server takes, and says what it wants", ({ check, good, bad }) => {
  expect(good.filter((text) => check(text) !== undefined)).toEqual([]);
  expect(bad.filter((text) => !check(text)?.startsWith("must "))).toEqual([]);
  expect(check(undefined as never)).toMatch(/^must /);
});
