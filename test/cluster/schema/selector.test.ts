import fc from "fast-check";
import { beforeAll, expect, test } from "vitest";
import { parseSelector, type Selector } from "../../../schema/selector.js";
import { call, Refusal } from "../../../src/testing/cluster/endpoint.js";
import { type SharedCluster, sharedCluster } from "../../support/cluster.js";

const LABELS: Record<string, string>[] = [
  {},
  { a: "" },
  { a: "x" },
  { a: "1", b: "x" },
  { a: "10", in: "in" },
  { b: "03" },
];
let cluster: SharedCluster;
let path: string;

beforeAll(async () => {
  cluster = await sharedCluster();
  path = `/api/v1/namespaces/${await cluster.namespace()}/configmaps`;
  for (const [index, labels] of LABELS.entries()) {
    await call(cluster, path, { body: { metadata: { name: `${index}`, labels } } });
  }
});

async function onServer(text: string): Promise<number[] | "refused"> {
  try {
    const { items } = JSON.parse(await call(cluster, `${path}?labelSelector=${encodeURIComponent(text)}`));
    return items.map(({ metadata }: { metadata: { name: string } }) => Number(metadata.name));
  } catch (error) {
    if (error instanceof Refusal && error.code === 400) return "refused";
    throw error;
  }
}

function tryParse(text: string): Selector | undefined {
  try {
    return parseSelector(text);
  } catch {
    return undefined;
  }
}

const key = fc.constantFrom("a", "a", "b", "in", "x.io/c");
const value = fc.constantFrom("", "x", "1", "3", "in");
const clause = fc.oneof(
  { weight: 2, arbitrary: fc.tuple(fc.constantFrom("", "!", "! "), key) },
  { weight: 3, arbitrary: fc.tuple(key, fc.constantFrom("=", "==", " != ", ">", "<"), value) },
  {
    weight: 3,
    arbitrary: fc.tuple(key, fc.constantFrom(" in (", " notin("), fc.array(value, { maxLength: 2 }), fc.constant(")")),
  },
  { weight: 2, arbitrary: fc.array(fc.constantFrom(..."ax1 =!<(),-/", " in "), { maxLength: 5 }) },
);
const selectorText = fc
  .array(
    clause.map((parts) => parts.join("")),
    { minLength: 1, maxLength: 2 },
  )
  .map(String);

test("a selector is refused, or matches, exactly as on the server, and so does its canonical text", async () => {
  const verdicts = new Set<string>();
  for (const text of new Set(fc.sample(selectorText, { seed: 1, numRuns: 120 }))) {
    const selector = tryParse(text);
    const here = selector ? [...LABELS.keys()].filter((index) => selector.matches(LABELS[index])) : "refused";
    expect(here, text).toEqual(await onServer(text));
    if (selector && selector.text !== text) expect(here, selector.text).toEqual(await onServer(selector.text));
    verdicts.add(String(here));
  }
  expect(verdicts).toContain("refused");
  expect(verdicts.size).toBeGreaterThan(8);
});
