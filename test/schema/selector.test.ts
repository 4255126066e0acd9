import { expect, test } from "vitest";
import { type LabelSelector, parseSelector } from "../../schema/selector.js";

test.each<[LabelSelector | undefined, string]>([
  [undefined, ""],
  [{}, ""],
  [" ", ""],
  [{ matchLabels: undefined, matchExpressions: [] }, ""],
  [{ b: "2", a: "" }, "a=,b=2"],
  [{ matchLabels: "x" }, "matchLabels=x"],
  [" b == 2 , a != 1,!c, d", "!c,a!=1,b=2,d"],
  ["a in (y, x,y),b notin(z),c>1,c<9", "a in (x,y),b!=z,c<9,c>1"],
  ["in in (in),a in ()", "a=,in=in"],
  [
    { matchLabels: { a: "1" }, matchExpressions: [{ key: "x.io/b", operator: "NotIn", values: ["2", ""] }] },
    "a=1,x.io/b notin (,2)",
  ],
])("%j is written as %j, which reads back the same", (selector, text) => {
  expect(parseSelector(selector).text).toBe(text);
  expect(parseSelector(text).requirements).toEqual(parseSelector(selector).requirements);
});

test("several selectors must all hold, and a repeat counts once", () => {
  const selector = parseSelector({ a: "1" }, undefined, "b,a=1");
  expect(selector.text).toBe("a=1,b");
  expect([{ a: "1", b: "" }, { a: "1" }, undefined].map(selector.matches)).toEqual([true, false, false]);
});

test("a label named like a member of Object.prototype is absent unless it is set", () => {
  expect(parseSelector("constructor").matches({})).toBe(false);
});

test.each<[unknown, string]>([
  [{ app: "a,tier=db" }, 'the value "a,tier=db" of "app" must be'],
  [{ "a=b,c": "d" }, 'the key "a=b,c" must be'],
  [{ app: undefined }, 'the value of "app" must be a string'],
  [{ matchLabels: {}, app: "a" }, '"app" is beside matchLabels'],
  [{ matchLabels: [] }, "matchLabels must be a record"],
  [{ matchExpressions: [{ key: "a", operator: "In", values: ["x),b in (y"] }] }, "the value"],
  [{ matchExpressions: [{ key: "a", operator: "In" }] }, "needs at least one value"],
  [{ matchExpressions: [{ key: "a", operator: "Exists", values: ["x"] }] }, "takes no values"],
  [{ matchExpressions: [{ key: "a", operator: "in", values: ["x"] }] }, "must be In, NotIn"],
  [["a=b"], "give a string"],
  [null, "give a string"],
  ["a=b,", "cannot read"],
  ["a in (b", "cannot read"],
  ["!a=b", "cannot read"],
  ["a>b", "needs a whole number"],
])("%j is refused: %s", (selector, message) => {
  expect(() => parseSelector(selector as LabelSelector)).toThrow(message);
});
