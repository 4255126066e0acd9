import fc from "fast-check";

/** Strings that one reader of YAML or another takes for something else. */
export const AWKWARD = [
  ..."y Y n N yes No ON off true False null NULL ~ = << .inf -.Inf .NaN 0 012 089 0o7 0O7 0x1F 0X1f 0b1 0B1 -0b1".split(
    " ",
  ),
  ..."E0 0b-1 0_x1 1_000 +_1 1e3 1E+3 1.e3 .5 +.5 1. 1:30 190:20:30.15 2001-12-14 2001-12-14t21:59:43.10-05:00".split(
    " ",
  ),
  ..."- -- --- ... ? ?a : :a a: # & &a *a ! !!str | > % @ ` ' \" \\ [ ] { } , 1Gi 100m 1.2.3 v1".split(" "),
  ...["", " ", " a", "a ", "a: b", "a #b", "- a", "? a", "--- a", "2001-12-14 21:59:43.10 -5", "\t", "a\tb"],
  ...["\n", "a\n", "a\n\n", "\na", "a\nb", "a\n b", " a\nb", "a \nb", "a\n\nb\n", "a\n---\nb", "a\n#b", "a\r\nb"],
  ...["\0", "\x1b", "\x7f", "\x85", "\x9f", "\xa0", "\u2028", "\u2029", "\ufeff", "\ufffe", "\uffff", "\u{1f600}"],
];

const pieces = fc.array(fc.constantFrom(...AWKWARD), { minLength: 2, maxLength: 3 });
const numberLike = fc.string({ unit: fc.constantFrom(..."0019+-._:eExXoObBfp"), maxLength: 5 });

export const awkwardString = fc.oneof(
  fc.constantFrom(...AWKWARD),
  pieces.map((parts) => parts.join("")),
  numberLike,
  fc.string(),
  fc.string({ unit: "binary", maxLength: 4 }),
);

const scalar = fc.oneof(
  { arbitrary: awkwardString, weight: 6 },
  fc.constantFrom(true, false, null, 1e21, 5e-7, -1e-7, 1.5e300),
  fc.maxSafeInteger(),
  fc.double({ noNaN: true, noDefaultInfinity: true }).map((number) => number + 0),
);

/** A JSON object whose keys and values are hard to write as YAML. */
export const awkwardObject = fc.letrec<{ value: unknown; object: Record<string, unknown> }>((tie) => ({
  value: fc.oneof({ maxDepth: 2 }, scalar, fc.array(tie("value"), { maxLength: 4 }), tie("object")),
  object: fc.dictionary(awkwardString, tie("value"), { maxKeys: 5, noNullPrototype: true }),
})).object;
