// One example of each case that docs/schemas.md lists, so that none stays listed once it stops being true.
import { afterAll, beforeAll, expect, test } from "vitest";
import { z } from "zod";
import { crd } from "../../../schema/crd.js";
import { k8s } from "../../../schema/k8s.js";
import { widget } from "../../schema/translate/widget.js";
import { create, install, uninstall } from "./judge.js";

const cases: [name: string, schema: z.ZodType, value: unknown][] = [
  ["a null in an optional field", z.string().optional(), null],
  ["a null item among several types", z.array(z.union([z.string(), z.boolean()])), [null]],
  ["a list in place of a time", k8s.time(), []],
  ["a number that is nearly whole", z.int(), 1.0000000001],
  ["an emoji under a count without the u flag", z.string().regex(/^.{1,2}$/), "😀😀"],
  ["a URL that only a parser can fault", z.url(), "http://[::g]/"],
  ["a wrong check digit", z.creditCard(), "4111111111111112"],
  ["a wrong IBAN checksum", z.iban(), "DE89370400440532013001"],
  ["a JWT without a header", z.jwt(), "a.b.c"],
  ["what a codec cannot decode", z.codec(z.string(), z.int(), { decode: Number, encode: String }), "many"],
];
const spec = z.object(Object.fromEntries(cases.map(([, schema], index) => [`v${index}`, schema.optional()])));
const manifest = crd(widget({ group: "looser.test", spec }));

beforeAll(() => install(manifest));
afterAll(() => uninstall(manifest));

test.for(cases.map(([name, , value], index) => ({ name, given: { [`v${index}`]: value } })))(
  "only Zod refuses $name",
  async ({ given }) => {
    expect(spec.safeParse(given).success).toBe(false);
    expect((await create(manifest, { spec: given })).ok).toBe(true);
  },
);
