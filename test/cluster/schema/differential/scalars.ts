import fc from "fast-check";
import { z } from "zod";
import { formats, kubernetes, patterns } from "../cases.js";
import { leaf, present, type Sample } from "./sample.js";

const bound = fc.integer({ min: -12, max: 12 }).map((quarters) => quarters / 4);
const numberCheck = fc.oneof(
  fc.tuple(fc.constantFrom("gt", "gte", "lt", "lte"), bound),
  fc.tuple(fc.constant("multipleOf"), fc.constantFrom(2, 3, 0.5, 0.1, 0.25, 1.5)),
);
const NUMBER_EDGES = [2 ** 31 - 1, 2 ** 31, -(2 ** 31) - 1, 2 ** 32];

const number = fc
  .tuple(fc.constantFrom("number", "int", "int32", "uint32"), fc.array(numberCheck, { maxLength: 3 }))
  .map(([base, checks]) => {
    const schema = checks.reduce((built: z.ZodNumber, [method, value]) => built[method](value), z[base]());
    const around = [0, ...checks.map(([, value]) => value)].flatMap((value) => [
      ...[-1, -0.25, 0, 0.25, 1].map((offset) => value + offset),
      Math.trunc(value) + 0,
      value * 6,
    ]);
    const code = `z.${base}()${checks.map(([method, value]) => `.${method}(${value})`).join("")}`;
    return leaf(code, schema, [...around, ...NUMBER_EDGES]);
  });

const LETTERS = [
  "a",
  "b",
  "K",
  "k",
  "s",
  "1",
  "-",
  ".",
  " ",
  "\n",
  "\r",
  "é",
  "É",
  "\u00a0",
  "\u212a",
  "\u2028",
  "'",
  "\\",
];
const text = (letters: string[], maxLength: number) => fc.string({ unit: fc.constantFrom(...letters), maxLength });

const atom = fc.constantFrom(
  ..."a b K s é . \\. \\s \\S \\w \\W \\d \\D [a-k] [^a] [^\\s] [\\s\\d-] [^\\W1] \\u00e9 \\x41 \\n (a|b) (?:k|\\s) [^]".split(
    " ",
  ),
);
const term = fc
  .tuple(atom, fc.constantFrom("", "", "", "?", "*", "+", "{2}", "{1,2}", "+?"))
  .map((parts) => parts.join(""));
const regex = fc
  .tuple(
    fc.constantFrom("^", "^", "", "\\b"),
    fc.array(term, { minLength: 1, maxLength: 3 }),
    fc.constantFrom("$", "$", ""),
    fc.subarray(["i", "m", "s", "u"]),
  )
  .map(([start, terms, end, flags]) => new RegExp(start + terms.join("") + end, flags.join("")));

// Without the u flag a pattern may be looser on a character beyond U+FFFF, which is a listed case.
const matching = regex.chain((pattern) =>
  fc
    .array(text(pattern.unicode ? [...LETTERS, "😀"] : LETTERS, 4), { minLength: 60, maxLength: 60 })
    .map((texts) => leaf(`z.string().regex(${pattern})`, z.string().regex(pattern), texts)),
);

const stringCheck = fc.oneof(
  fc.tuple(fc.constantFrom("min", "max", "length"), fc.nat(3)),
  fc.tuple(fc.constantFrom("startsWith", "endsWith", "includes"), fc.constantFrom("a", ".", "\\", "😀")),
);
const string = fc
  .tuple(
    fc.array(stringCheck, { maxLength: 2 }),
    fc.array(text(["a", ".", "\\", "😀", "\n"], 4), { minLength: 40, maxLength: 40 }),
  )
  .map(([checks, texts]) => {
    const schema = checks.reduce((built, [method, value]) => Reflect.apply(built[method], built, [value]), z.string());
    return leaf(
      `z.string()${checks.map(([method, value]) => `.${method}(${JSON.stringify(value)})`).join("")}`,
      schema,
      texts,
    );
  });

const LITERALS = ["a", "on", "it's", "", 0, 1, 97, 2.5, true, false];
const literal = fc
  .subarray(LITERALS, { minLength: 1, maxLength: 3 })
  .map((values) => leaf(`z.literal(${JSON.stringify(values)})`, z.literal(values), [...LITERALS, 1.5, 2]));

const known = fc
  .constantFrom(...Object.entries({ ...formats, ...patterns, ...kubernetes }))
  .map(([name, [schema, ...values]]) => leaf(`cases[${JSON.stringify(name)}]`, schema, values));

export const scalar: fc.Arbitrary<Sample> = present(
  fc.oneof(
    { weight: 4, arbitrary: number },
    { weight: 3, arbitrary: matching },
    { weight: 2, arbitrary: string },
    { weight: 2, arbitrary: literal },
    { weight: 3, arbitrary: known },
    { weight: 1, arbitrary: fc.constant(leaf("z.boolean()", z.boolean(), [true, false, "true"])) },
  ),
);
