// DIFFERENTIAL_SCHEMAS=500 runs it at length, and DIFFERENTIAL_SEED picks other schemas.
import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import { expect, test } from "vitest";
import { type CustomResourceDefinition, crd, problemsOf } from "../../../schema/crd.js";
import { isPlainObject } from "../../../schema/json.js";
import { type JsonSchema, propertyOf, valuesOf } from "../../../schema/translate/json-schema.js";
import { widget } from "../../schema/translate/widget.js";
import type { Sample } from "./differential/sample.js";
import { specs } from "./differential/schemas.js";
import { create, install, uninstall } from "./judge.js";

const SCHEMAS = Number(process.env.DIFFERENTIAL_SCHEMAS ?? 25);
const SEED = Number(process.env.DIFFERENTIAL_SEED ?? 1);
const VALUES_EACH = 40;
const AT_ONCE = 25;

type Outcome = "accepted" | "refused" | "null pruned" | "listed" | { disagreement: string };

/** The listed case: the server drops a null from a field that is not nullable, and then judges what is left. */
function hasNullField(value: unknown): boolean {
  if (Array.isArray(value)) return value.some(hasNullField);
  return isPlainObject(value) && Object.values(value).some((field) => field === null || hasNullField(field));
}

/** The listed cases of a wrong type: a null among items of no single type, and a list for a time or bytes. */
function hasUnseenType(value: unknown, schema: JsonSchema | undefined): boolean {
  if (Array.isArray(value)) {
    if (schema?.type === "string" && schema.format && !schema.pattern) return true;
    const untyped = schema?.items?.["x-kubernetes-preserve-unknown-fields"] && !schema.items.type;
    return value.some((item) => (item === null ? untyped : hasUnseenType(item, schema?.items)));
  }
  if (!isPlainObject(value) || !schema) return false;
  return Object.entries(value).some(([key, field]) =>
    hasUnseenType(field, propertyOf(schema, key) ?? valuesOf(schema)),
  );
}

/** The listed case of a regex without the u flag, which a union lets meet its other member's emoji. */
function hasHalves(value: unknown, code: string): boolean {
  return (
    /union|xor/i.test(code) &&
    /\.regex\(\/[^/]*\/[ims]*\)/.test(code) &&
    /[\u{10000}-\u{10ffff}]/u.test(JSON.stringify(value))
  );
}

async function compare(manifest: CustomResourceDefinition, { code, schema }: Sample, spec: unknown): Promise<Outcome> {
  const zod = schema.safeParse(spec);
  const server = await create(manifest, { spec });
  const disagree = (how: string) => ({ disagreement: `${how}\n  schema: ${code}\n  value: ${JSON.stringify(spec)}` });
  if (!server.ok) return zod.success ? disagree(`only the server refuses: ${server.body.message}`) : "refused";

  const stored = schema.safeParse(server.body.spec);
  const root = manifest.spec.versions[0].schema.openAPIV3Schema;
  if (!zod.success && !stored.success && (hasUnseenType({ spec }, root) || hasHalves(spec, code))) return "listed";
  if (!zod.success) return hasNullField(spec) && stored.success ? "null pruned" : disagree("only Zod refuses");
  // Decoding has work left to do where a variant has a default, and turns a quantity's number into a string.
  const finished = /union|Union|xor|tuple|quantity/.test(code) ? stored.data : server.body.spec;
  const json = (value: unknown) => JSON.parse(JSON.stringify(value ?? null));
  return isDeepStrictEqual(json(finished), json(zod.data))
    ? "accepted"
    : disagree(`stored as ${JSON.stringify(server.body.spec)}`);
}

test("the server accepts every CRD, and judges and defaults each value as Zod does", {
  timeout: 120_000 + SCHEMAS * 2000,
}, async () => {
  const candidates = fc.sample(specs, { seed: SEED, numRuns: SCHEMAS * 3 }).map((sample, index) => ({
    sample,
    index,
    resource: widget({ group: `s${index}.differential.test`, spec: sample.schema }),
  }));
  const trials = candidates.filter(({ resource }) => problemsOf(resource).length === 0).slice(0, SCHEMAS);
  expect(trials).toHaveLength(SCHEMAS);

  const outcomes: Outcome[] = [];
  for (let start = 0; start < trials.length; start += AT_ONCE) {
    const batch = trials.slice(start, start + AT_ONCE).map(async ({ sample, index, resource }) => {
      const manifest = crd(resource);
      const objection = await install(manifest).catch((error: Error) => error.message);
      if (objection) outcomes.push({ disagreement: `${objection}\n  schema: ${sample.code}` });
      const values = fc.oneof({ weight: 1, arbitrary: sample.good }, { weight: 3, arbitrary: sample.near });
      for (const value of objection ? [] : fc.sample(values, { seed: SEED + index, numRuns: VALUES_EACH })) {
        outcomes.push(await compare(manifest, sample, JSON.parse(JSON.stringify(value))));
      }
      await uninstall(manifest);
    });
    await Promise.all(batch);
  }

  const count = (kind: Outcome) => outcomes.filter((outcome) => outcome === kind).length;
  const refusedSchemas = (trials.at(-1)?.index ?? 0) + 1 - SCHEMAS;
  console.info(
    `${SCHEMAS} schemas (and ${refusedSchemas} that crd() refused), ${outcomes.length} values: both accept ${count("accepted")}, both refuse ${count("refused")}, a null was pruned in ${count("null pruned")}, other listed cases ${count("listed")}`,
  );
  expect(outcomes.flatMap((outcome) => (typeof outcome === "object" ? outcome.disagreement : []))).toEqual([]);
  expect(outcomes).toHaveLength(SCHEMAS * VALUES_EACH);
  expect(count("accepted")).toBeGreaterThanOrEqual(outcomes.length / 4);
  expect(count("refused")).toBeGreaterThanOrEqual(outcomes.length / 4);
});
