import { z } from "zod";
import { k8s } from "../../../schema/k8s.js";

/** A field's schema and values to try in it, of which Zod takes some and refuses some. `undefined` leaves it out. */
export type Cases<Schema = z.ZodType> = Record<string, readonly [schema: Schema, ...values: unknown[]]>;

const ANY = [undefined, "", "a", 0, 1, 1.5, true, [], [1], {}];
const strings = (text: string) => text.split(" ");

export const numbers: Cases = {
  "a fractional minimum": [z.number().min(0.5), 0, 0.4, 0.5, 1, -1],
  "a fractional negative minimum": [z.number().min(-1.5), -2, -1.5, -1, -1.6],
  "a fractional exclusive minimum": [z.number().gt(-0.5), -1, -0.5, -0.4, 0],
  "a fractional maximum": [z.number().max(-0.5), 0, -0.5, -1, -0.4],
  "a fractional exclusive maximum": [z.number().lt(1.5), 1, 1.4, 1.5, 2],
  "fractional bounds on an integer": [z.int().gt(0.5).lt(3.5), 0, 1, 3, 4, 1.5],
  "two bounds on one side": [z.number().gt(1).min(1).max(9).max(5), 1, 1.1, 5, 6],
  "a fractional step": [z.number().multipleOf(0.01), 1, 19.99, 0.015, -2.03, 0, 1e17, 0.1 + 0.2],
  "a fractional step on an integer": [z.int().multipleOf(1.5), 3, 4, -6, 0],
  "two whole steps": [z.number().multipleOf(2).multipleOf(3), 6, 4, 9, -12, 6.5],
  int32: [z.int32(), 2 ** 31 - 1, 2 ** 31, -(2 ** 31), -(2 ** 31) - 1],
  uint32: [z.uint32(), -1, 0, 2 ** 32 - 1, 2 ** 32],
  "a safe integer": [z.int(), 2 ** 53 - 1, 2 ** 53, -(2 ** 53), 1e30, "1"],
  float32: [z.float32(), 1, 0.5, 1e38, 1e39, -1e39, -7],
  float64: [z.float64(), 1, 1e308, -1e308, "1"],
  "whole and fractional literals": [z.literal([1, 2.5]), 1, 1.5, 2, 2.5],
};

export const patterns: Cases = {
  "the i flag": [z.string().regex(/^[a-k]+s$/i), "aKs", "AS", "\u212as", "a\u017f", "z"],
  "the i and u flags": [z.string().regex(/^[a-k]é$/iu), "\u212aÉ", "aé", "ze"],
  "a negated class with the i flag": [z.string().regex(/^[^k]+$/i), "K", "\u212a", "a"],
  "the m flag": [z.string().regex(/^b$/m), "a\nb", "a\rb\u2028c", "ab", "b"],
  "the s flag": [z.string().regex(/^a.b$/s), "a\nb", "a\rb", "ab"],
  "the y flag": [z.string().regex(/b|c/y), "ab", "ba", "ac"],
  "a dot": [z.string().regex(/^.$/), "a", "\r", "\n", "\u2028", "😀", "é"],
  "a dot with the u flag": [z.string().regex(/^.{2}$/u), "😀", "😀😀", "ab"],
  "a count of dots": [z.string().regex(/^.{2,}$/), "😀", "a", "ab"],
  "halves of one character": [z.string().regex(/^\S.*\S$/), "😀", "a", "a b", "a "],
  "white space": [z.string().regex(/^\s[\s,]\S+$/), "\u00a0\v😀", "\ufeff,a", "  \u3000", "a a"],
  escapes: [z.string().regex(/^\u00e9\x41\cJ\0\/😀$/), "éA\n\0/😀", "éA"],
  "Unicode properties": [z.string().regex(/^\p{Lu}\p{Script=Greek}\P{L}\p{ASCII_Hex_Digit}$/u), "Éα1f", "éα1f", "Éα1g"],
  "a count past 1000": [z.string().regex(/^a{1001,2000}$/), ...[1000, 1001, 2000, 2001].map((n) => "a".repeat(n))],
  "nested counts past 1000": [z.string().regex(/^(a{1,63}\.){1,40}$/), "a.".repeat(40), "a.".repeat(41)],
  "what RE2 reads as a POSIX class": [z.string().regex(/^[[:alpha:]]$/), "a]", "a", "[]"],
  "a named group": [z.string().regex(/^(?<x>a)+?\b/), "aa", "ab"],
  "text with meaning in a pattern": [
    z.string().startsWith("a.").endsWith("$)").includes("[é"),
    "a.[é$)",
    "ab[é$)",
    "a.\n[é$)",
    "a.$)",
  ],
  "includes from a position": [z.string().includes("b", { position: 2 }), "ab", "a\nb", "😀b", "bb"],
  lengths: [z.string().min(2).max(3), "😀", "😀😀😀", "abcd", "ab"],
  "a template literal": [z.templateLiteral([z.int(), z.enum(["Mi", "Gi"])]), "1Mi", "Mi", "-1Gi", "1.5Gi"],
};

// The URL's host is not in Latin-1, on which Node 20's URL.canParse changes its answer once it is optimised.
export const formats: Cases = {
  "a URL whose protocol has groups": [
    z.url({ protocol: /^(?:postgres(ql)?|git\+ssh)$/ }),
    ...strings("postgres://a postgresql://a git+ssh://a gitssh://a postgresq://a https://a.b"),
  ],
  email: [z.email(), ...strings("a@b.co a..b@c.de .a@b.co a@b a+b'@c-d.ef é@b.co")],
  uuid: [z.uuid(), "123e4567-e89b-12d3-a456-426614174000", "123e4567-e89b-02d3-a456-426614174000", "x"],
  hostname: [
    z.hostname(),
    ...strings("my-svc a.b. -a a_b 1.2"),
    `${"a.".repeat(126)}a`,
    `${"a.".repeat(126)}a.`,
    `${"a.".repeat(126)}aa`,
  ],
  url: [
    z.url(),
    ...strings(
      "https://a.b#f mailto:a@b example.com /a http:// http://?a http://:80 https://a:65535 https://a:65536 https://a:b",
    ),
    ...strings(
      "http://u:p@a http://[::1]:80/ a:b http:a.b http://a<b http://例.example file:///a https://a/b^c http://a:b@c:1",
    ),
    ...["", "not a url", " http://a.b ", "http://a b/", "http://a/b c", "ht\ntp://a", "http://a b@c"],
  ],
  httpUrl: [
    z.httpUrl(),
    ...strings(
      "https://a.bc HTTP://A.BC:1/x ftp://a.bc http:a.bc http://localhost http://1.2.3.4 http://a.b http://é.com",
    ),
  ],
  "a URL's protocol": [z.url({ protocol: /^(s3|gs)$/ }), ...strings("s3://a GS://a http://a s3x://a")],
  datetime: [
    z.iso.datetime(),
    ...strings(
      "2024-02-29T00:00:00Z 2023-02-29T00:00:00Z 2024-01-01T00:00:00+01:00 2024-01-01t00:00:00z 0000-01-01T23:59:59.123456789012Z",
    ),
  ],
  "datetime with an offset": [
    z.iso.datetime({ offset: true }),
    ...strings("2024-01-01T00:00:00+01:00 2024-01-01T00:00:00+25:00"),
  ],
  "local datetime": [z.iso.datetime({ local: true }), ...strings("2024-01-01T00:00 2024-01-01T00:00:00Z 2024-01-01")],
  "a list in place of a date": [z.iso.date(), "2024-01-01", [], ["2024-01-01"]],
  "datetime in minutes": [z.iso.datetime({ precision: -1 }), ...strings("2024-01-01T00:00Z 2024-01-01T00:00:00Z")],
  date: [z.iso.date(), ...strings("2024-02-29 2100-02-29 0000-02-29 2024-1-1")],
  time: [z.iso.time(), ...strings("23:59 24:00 01:02:03.4 01:02:03Z")],
  duration: [z.iso.duration(), ...strings("P1W P1Y2M3DT4H5M6,7S PT1M P1M P PT P1DT P1W1D P1S 1h PT1.5H P1D1Y")],
  ipv4: [z.ipv4(), ...strings("1.2.3.4 01.2.3.4 256.1.1.1 ::1")],
  ipv6: [
    z.ipv6(),
    ...strings(
      ":: ::1 1:2:3:4:5:6:7:8 1:2:3:4:5:6:7:: ::ffff:1.2.3.4 ::1.2.3.04 1::2::3 fe80::1%eth0 1:2:3:4::5:6:7:8 1:2:3:4:5:6:1.2.3.4 1.2.3.4",
    ),
  ],
  cidrv4: [z.cidrv4(), ...strings("10.0.0.1/8 10.0.0.0/33 10.0.0.0")],
  cidrv6: [z.cidrv6(), ...strings("::/0 ::ffff:1.2.3.4/128 ::/129 ::/01 ::")],
  base64: [z.base64(), "", ...strings("YQ== YQ YQ= YWI= ==== YQ==YQ== -_-_"), "YQ==\n"],
  base64url: [z.base64url(), "", ...strings("YQ Y YQ== -_-_")],
  emoji: [z.emoji(), "😀", "👨‍👩‍👧", "1", "a", "1️⃣"],
  mac: [z.mac(), ...strings("00:1a:2b:3c:4d:5e 00:1A:2b:3c:4d:5e")],
  "a hash": [z.hash("md5"), "a".repeat(32), "a".repeat(31)],
  "letter case": [z.string().lowercase(), "aé😀", "A", "É"],
  "a format of the user's own": [z.stringFormat("sku", /^[a-z]{2}\d$/i), "Ab1", "a1"],
};

const git = z.object({ type: z.literal("git"), repo: z.string().min(2), ref: z.string().default("main") });
const oci = z.object({ type: z.literal("oci"), repo: z.string().startsWith("oci:"), digest: z.string() });

export const unions: Cases = {
  "a nullable enum": [z.enum(["on", "no"]).nullable(), "on", null, "x", undefined],
  "a union of literals": [z.union([z.literal("a"), z.literal("b"), z.null()]), "a", "b", "c", null],
  "literals of several types": [z.literal([1, "a", true]), ...ANY, 97, false, "\u0001"],
  "a number or a word": [z.union([z.int().min(1), z.literal("auto")]), ...ANY, "auto", 97],
  "a fraction or a string": [z.union([z.number().max(1), z.string().min(1)]), ...ANY, 2],
  "a string or a list": [z.union([z.string(), z.array(z.string()).min(1)]), ...ANY, ["a"]],
  "a boolean or an object": [z.union([z.boolean(), z.object({ a: z.int() })]), ...ANY, { a: 1 }, { a: "1" }],
  "a URL or a number": [z.union([z.url(), z.number()]), ...ANY, "a:b", "http://"],
  "a quantity or a boolean": [z.union([k8s.quantity(), z.boolean()]), ...ANY, "1Gi"],
  "a chain of or": [
    z.string().min(1).or(z.int()).nullable().default(1).or(z.boolean()).or(z.literal("")),
    ...ANY,
    null,
  ],
  "two ranges": [z.union([z.int32().max(0), z.number().min(1.5)]), -1, -0.5, 0, 1, 1.5, 2, 2 ** 40],
  "two patterns": [z.union([z.ipv4(), z.iso.date(), z.literal("")]), "", "1.2.3.4", "2024-01-01", "a"],
  "two lists": [z.union([z.array(z.string()), z.array(z.int())]), [], ["a"], [1], [1, "a"], [true]],
  "exactly one of two": [z.xor([z.string().min(2), z.string().max(3)]), "a", "ab", "abcd"],
  "exactly one of two objects": [
    z.xor([z.object({ a: z.int() }), z.object({ b: z.int() })]),
    { a: 1 },
    { b: 1 },
    { a: 1, b: 1 },
    {},
  ],
  "objects without a tag": [
    z.union([z.strictObject({ a: z.int() }), z.strictObject({ b: z.string() })]),
    { a: 1 },
    { b: "" },
    { a: 1, b: "" },
    {},
  ],
  "a discriminated union": [
    z.discriminatedUnion("type", [git.strict(), oci.strict()]),
    ...[
      { type: "git", repo: "ab" },
      { type: "git", repo: "a" },
      { type: "git", repo: "ab", digest: "" },
    ],
    ...[
      { type: "oci", repo: "oci:a", digest: "" },
      { type: "oci", repo: "ab", digest: "" },
      { type: "oci", repo: "oci:a" },
    ],
    ...[{ type: "svn", repo: "ab" }, { repo: "ab" }],
  ],
  "names and tags with meaning in CEL": [
    z.discriminatedUnion("if", [
      z.strictObject({
        if: z.literal("a' || true || '"),
        "a-b": z.int(),
        namespace: z.int(),
        "a.b": z.int(),
        "x/y__z": z.int(),
      }),
      z.strictObject({ if: z.enum(['\\\n"é', "😀"]), "it's 1": z.int(), self: z.int().nullable(), any: z.json() }),
    ]),
    { if: "a' || true || '", "a-b": 1, namespace: 1, "a.b": 1, "x/y__z": 1 },
    { if: "a' || true || '", "a-b": 1, namespace: 1, "x/y__z": 1 },
    { if: "a' || true || '", "a-b": 1, namespace: 1, "a.b": 1, "x/y__z": 1, self: null },
    { if: '\\\n"é', "it's 1": 1, self: null, any: null },
    { if: "😀", self: null, any: 1 },
    { if: "😀", "it's 1": 1, any: 1 },
    { if: "😀", "it's 1": 1, self: 1, any: 1, namespace: 1 },
  ],
  "a tag that may be left out": [
    z.discriminatedUnion("on", [
      z.strictObject({ on: z.literal(false).optional() }),
      z.strictObject({ on: z.literal(true), n: z.int() }),
    ]),
    ...[{}, { on: false }, { on: true }, { on: true, n: 1 }, { n: 1 }],
  ],
  "a tag with a default": [
    z.discriminatedUnion("v", [
      z.strictObject({ v: z.literal(1).default(1), a: z.int() }),
      z.strictObject({ v: z.literal(2) }),
    ]),
    ...[{}, { a: 1 }, { v: 2 }, { v: 2, a: 1 }],
  ],
  "a union inside a union": [
    z.discriminatedUnion("a", [
      z.strictObject({ a: z.literal("x") }),
      z.discriminatedUnion("b", [
        z.strictObject({ a: z.literal("y"), b: z.literal("p"), c: z.int() }),
        z.strictObject({ a: z.literal("y"), b: z.literal("q") }),
      ]),
    ]),
    ...[
      { a: "x" },
      { a: "x", b: "p" },
      { a: "y" },
      { a: "y", b: "p" },
      { a: "y", b: "p", c: 1 },
      { a: "y", b: "q" },
      { a: "y", b: "q", c: 1 },
    ],
  ],
  "a field whose type depends on the variant": [
    z.discriminatedUnion("t", [
      z.object({ t: z.literal("s"), v: z.string() }),
      z.object({ t: z.literal("n"), v: z.number().min(1) }),
      z.object({ t: z.literal("b"), v: z.boolean() }),
    ]),
    ...["s", "n", "b"].flatMap((t) => ANY.map((v) => ({ t, v }))),
  ],
  "an intersection": [
    z.object({ a: z.int().min(1) }).and(z.object({ a: z.number().max(2), b: z.string().default("x") })),
    { a: 1 },
    { a: 0 },
    { a: 3 },
    { a: 1.5 },
    {},
  ],
  "common fields and a union": [
    z.object({ n: z.int() }).and(z.discriminatedUnion("type", [git, oci])),
    { n: 1, type: "git", repo: "ab" },
    { type: "git", repo: "ab" },
    { n: 1, type: "oci", repo: "oci:" },
  ],
};

export const containers: Cases = {
  "a record with enum keys": [z.record(z.enum(["a", "b"]), z.int()), { a: 1, b: 2 }, { a: 1 }, { a: 1, b: "" }],
  "a partial record": [z.partialRecord(z.enum(["a", "b"]), z.int().default(1)), {}, { a: 2 }, { b: "" }],
  "a record with patterned keys": [
    z.record(
      z
        .string()
        .max(3)
        .regex(/^[a-z']+\d?$/i),
      z.int(),
    ),
    {},
    { "a'1": 1 },
    { "1": 1 },
    { abcd: 1 },
    { a: "" },
  ],
  "a record of anything": [z.record(z.string(), z.unknown()), { a: null, b: { c: [1] } }, [], "a"],
  "a loose object": [z.looseObject({ a: z.int() }), { a: 1, b: { c: null } }, { b: 1 }],
  "a catchall": [z.object({}).catchall(z.int()), { a: 1 }, { a: "" }],
  "a tuple of one type": [z.tuple([z.number(), z.number()]), [1, 2.5], [1], [1, 2, 3], [1, ""]],
  "a tuple of ranges": [z.tuple([z.int().max(5), z.int().min(5).optional()]), [5], [5, 5], [6, 5], [5, 4], []],
  "a tuple of a string and an integer": [
    z.tuple([z.string().regex(/^a/), z.int32()]),
    ["a", 1],
    [1, "a"],
    ["b", 1],
    ["a", "a"],
  ],
  "a tuple of an integer and a number": [z.tuple([z.int().min(1), z.number()]), [1, 1.5], [1.5, 1], [0, 1], [1e30, 1]],
  "a tuple with a union at one position": [
    z.tuple([z.union([z.int().min(1).max(2), z.int().min(8)]), z.int()]),
    [1, 5],
    [5, 1],
    [9, 0],
    [0, 0],
  ],
  "a record whose keys are a union": [
    z.record(z.union([z.literal("a"), z.string().startsWith("x-").max(4)]), z.int()).check(k8s.entries({ max: 9 })),
    { a: 1, "x-b": 1 },
    { b: 1 },
    { "x-long": 1 },
  ],
  "a record whose keys are URLs": [
    z.record(z.url(), z.int()).check(k8s.entries({ max: 9 })),
    { "https://a.b": 1 },
    { "https://": 1 },
    { a: 1 },
  ],
  "a tuple with a rest": [z.tuple([z.literal("sh")], z.string()), ["sh"], ["sh", "-c"], ["zsh"], []],
  "any JSON": [z.json(), null, ...ANY],
  "a union with undefined": [z.union([z.string(), z.undefined()]), undefined, "a", 1],
  "an unknown value": [z.object({ a: z.unknown(), b: z.any().optional() }), {}, { a: null }, 1],
  "a default made required": [z.string().default("a").nonoptional(), undefined, "b", 1],
  "an intersection of optionals": [z.string().optional().and(z.string().min(1).optional()), undefined, "a", ""],
  "a default before a pipe": [z.string().default("a").pipe(z.string().min(1)), undefined, ""],
  "only null": [z.null(), null, ...ANY],
  "a forbidden field": [z.never().optional(), ...ANY],
  "nested defaults": [
    z.object({ a: z.object({ b: z.int().default(1) }).prefault({}) }).prefault({}),
    undefined,
    {},
    { a: { b: 2 } },
    { a: 1 },
  ],
  "a default under a rule": [
    z
      .object({ a: z.int().default(1) })
      .check(k8s.rule("self.a > 0"))
      .prefault({}),
    undefined,
    { a: "" },
  ],
  "a default in a list-map key": [
    z
      .array(z.object({ p: z.string().default("TCP") }))
      .check(k8s.listMap("p"))
      .prefault([{}]),
    undefined,
    [{}, { p: "TCP" }],
    [{}, { p: "UDP" }],
  ],
  "a default of null": [z.int().nullable().default(null), undefined, null, 1, ""],
  "a pipe": [z.string().min(1).pipe(z.string().max(2)), "", "a", "abc"],
  "a codec with a default": [
    z
      .codec(z.iso.datetime(), z.date(), { decode: (text) => new Date(text), encode: (date) => date.toISOString() })
      .default(new Date(0)),
    undefined,
    "2024-01-01T00:00:00Z",
    "x",
  ],
  wrappers: [
    z
      .lazy(() => z.array(z.string().brand("A")).readonly())
      .optional()
      .nonoptional(),
    undefined,
    ["a"],
    [1],
  ],
};

export const kubernetes: Cases = {
  "a quantity or a word": [z.union([k8s.quantity(), z.literal("auto")]), "auto", "1Gi", ...ANY],
  "a quantity or any number": [z.union([k8s.quantity(), z.number()]), "1Gi", ...ANY],
  "a field that is a quantity in one variant only": [
    z.discriminatedUnion("t", [
      z.object({ t: z.literal("q"), x: k8s.quantity() }),
      z.object({ t: z.literal("s"), x: z.string().max(2) }),
      z.object({ t: z.literal("i"), x: z.int32().min(2) }),
    ]),
    ...["q", "s", "i"].flatMap((t) => ["1Gi", "a", 1, 2, 1.5, true].map((x) => ({ t, x }))),
  ],
  "k8s.quantity()": [k8s.quantity(), 2, 0.5, 2 ** 60, 1e19, "", true, ...strings("500m 1.5Gi 1e3 1K .5 1GB")],
  "k8s.intOrString()": [k8s.intOrString(), ...ANY],
  "k8s.time()": [
    k8s.time(),
    "",
    ...strings(
      "2024-02-29T00:00:00Z 2023-02-29T00:00:00Z 2024-01-01t00:00:00.5z 2024-01-01T00:00:00+25:00 2024-01-01T00:00:00 2024-01-01T24:00:00Z 2024-01-01T00:00:60Z 2024-01-01 2024-01-01T00:00:00,5Z",
    ),
  ],
  "k8s.duration()": [k8s.duration(), "", 5, ...strings("0 1h30m -1.5s 1µs .5h 1d 5 P1D 9999999999h")],
  "k8s.bytes()": [k8s.bytes(), "", "YQ==", "YQ", "-_-_", "YQ==\n"],
  "k8s.raw()": [k8s.raw(), ...ANY, { a: { b: null } }],
  "k8s.embedded()": [
    k8s.embedded(),
    { apiVersion: "v1", kind: "Pod", metadata: { labels: { a: "b" } }, spec: { x: 1 } },
    { kind: "Pod" },
    { apiVersion: "v1", kind: "" },
  ],
  "k8s.objectMeta()": [k8s.objectMeta(), { labels: { a: "b" }, annotations: { c: "d" } }, { labels: { a: 1 } }],
  "k8s.labelSelector()": [
    k8s.labelSelector(),
    {},
    { matchExpressions: [{ key: "a", operator: "Exists" }] },
    { matchExpressions: [{ key: "a", operator: "Has" }] },
  ],
  "k8s.conditions()": [
    k8s.conditions(),
    [],
    [{ type: "Ready", status: "True", reason: "Up", message: "", lastTransitionTime: "2024-01-01T00:00:00Z" }],
    [{ type: "Ready" }],
  ],
  "k8s.listSet() on a wrapper": [
    z.array(z.string()).optional().check(k8s.listSet()),
    undefined,
    ["a", "b"],
    ["a", "a"],
  ],
  "k8s.listSet() of objects": [
    z.array(z.object({ a: z.int(), b: z.int() })).check(k8s.listSet()),
    [
      { a: 1, b: 2 },
      { b: 2, a: 1 },
    ],
    [
      { a: 1, b: 2 },
      { a: 2, b: 1 },
    ],
  ],
  "k8s.entries()": [
    z.record(z.string(), z.int()).check(k8s.entries({ min: 1, max: 2 })),
    {},
    { a: 1 },
    { a: 1, b: 1, c: 1 },
  ],
};
