import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { z } from "zod";
import { z as z3 } from "zod/v3";
import { crd } from "../../../schema/crd.js";
import { widget } from "../../schema/translate/widget.js";
import { containers, formats, kubernetes, numbers, patterns, unions } from "./cases.js";
import { create, install, uninstall } from "./judge.js";
import { zod3 } from "./zod3-cases.js";

// Each group is one CRD, with an optional field for each case.
const groups = Object.entries({ numbers, patterns, formats, unions, containers, kubernetes, zod3 }).map(
  ([group, cases]) => {
    const rows = Object.entries<readonly [z.ZodType | z3.ZodTypeAny, ...unknown[]]>(cases).map(
      ([name, [v, ...values]], index) => {
        const holder = v instanceof z3.ZodType ? z3.object({ v }) : z.object({ v });
        return { name, key: `case${index}`, holder, values };
      },
    );
    const shape = Object.fromEntries(rows.map(({ key, holder }) => [key, holder.optional()]));
    const spec = group === "zod3" ? z3.object(shape as z3.ZodRawShape) : z.object(shape);
    return { group, rows, manifest: crd(widget({ group: `${group}.agreement.test`, spec })) };
  },
);
const installed = new Map<string, Promise<void>>();

beforeAll(async () => {
  for (const { group, manifest } of groups) installed.set(group, install(manifest));
  await Promise.allSettled(installed.values());
});
afterAll(() => Promise.all(groups.map(({ manifest }) => uninstall(manifest))));

describe.each(groups)("$group", ({ group, rows, manifest }) => {
  beforeAll(() => installed.get(group));

  test.for(rows)("the server and Zod agree on $name", async ({ key, holder, values }) => {
    const byZod = values.map((v) => {
      const parsed = holder.safeParse(JSON.parse(JSON.stringify({ v })));
      return { v, accepted: parsed.success, decoded: parsed.data };
    });
    const byServer = await Promise.all(
      values.map(async (v) => {
        const { ok, body } = await create(manifest, { spec: { [key]: { v } } });
        return { v, accepted: ok, decoded: ok ? holder.safeParse(Object(body.spec)[key]).data : undefined };
      }),
    );
    expect(byServer).toEqual(byZod);
    expect(new Set(byZod.map(({ accepted }) => accepted)).size).toBe(2);
  });
});
