import { z } from "zod/v3";
import type { Cases } from "./cases.js";

const strings = (text: string) => text.split(" ");
enum Level {
  Low = 0,
  High = 1,
}

export const zod3: Cases<z.ZodTypeAny> = {
  "two bounds on one side": [z.number().min(2).min(1).lt(3.5), 1, 2, 3, 3.5],
  "an integer past the safe range": [z.number().int().positive(), 2 ** 60, 0, 1.5],
  "an integer with a bound past 64 bits": [z.number().int().min(0).max(1e30), 1, -1],
  "a step": [z.number().multipleOf(0.01), 19.99, 1, 0.001],
  "a regex with a flag": [z.string().regex(/^a+$/i).max(2), "aA", "b", "aaa"],
  "text with meaning in a pattern": [
    z.string().startsWith("W.").endsWith("é)").includes("x", { position: 3 }),
    "W.axé)",
    "W.xé)",
    "a.axé)",
  ],
  email: [z.string().email(), ...strings("A@b.co a..b@c.de .a@b.co a@b")],
  uuid: [z.string().uuid(), "123e4567-e89b-02d3-a456-426614174000", "x"],
  ulid: [z.string().ulid(), "01arz3ndektsv4rrffq69g5fav", "x"],
  cuid: [z.string().cuid(), "C12345678", "c1234567"],
  url: [z.string().url(), "https://a.b#f", "a.b"],
  ip: [z.string().ip(), ...strings("1.2.3.4 ::1 FE80::1 fe80::1%eth0 1.2.3 ::/0")],
  cidr: [z.string().cidr(), ...strings("1.2.3.4/8 ::/0 ::1")],
  datetime: [
    z.string().datetime({ offset: true }),
    ...strings("2024-01-01T00:00Z 2024-01-01T00:00:00+0100 2024-01-01T00:00:00"),
  ],
  date: [z.string().date(), "2024-02-29", "2023-02-29"],
  time: [z.string().time({ precision: 1 }), "01:02:03.4", "01:02:03"],
  duration: [z.string().duration(), ...strings("-P1Y2W PT1.5H P1DT-1S P PT 1h")],
  base64: [z.string().base64(), "", "YQ==", "YQ"],
  emoji: [z.string().emoji(), "😀", "1", "a"],
  "a native enum": [z.nativeEnum(Level), 0, 1, 2, "Low"],
  "a nullable enum": [z.enum(["a"]).nullable(), "a", null, "b"],
  "a default that fills inner ones": [z.object({ a: z.number().default(1) }).default({}), undefined, { a: "" }],
  "a default inside an optional": [z.number().default(1).optional(), undefined, ""],
  "a record with enum keys": [z.record(z.enum(["a", "b"]), z.number()), { a: 1 }, { b: "" }],
  "a record with patterned keys": [z.record(z.string().regex(/^a/), z.number()), { a: 1 }, { b: 1 }],
  "a passthrough object": [z.object({ a: z.unknown(), b: z.number() }).passthrough(), { b: 1, c: 1 }, { a: 1 }],
  "a tuple": [z.tuple([z.number(), z.number().optional()]), [1, 2], [1]],
  "a list's length": [z.array(z.boolean()).length(1), [], [true]],
  "a discriminated union": [
    z.discriminatedUnion("t", [
      z.object({ t: z.literal("a"), a: z.number() }).strict(),
      z.object({ t: z.literal("b") }).strict(),
    ]),
    ...[{ t: "a", a: 1 }, { t: "a" }, { t: "b", a: 1 }],
  ],
  "a pipe": [z.string().min(1).pipe(z.string().max(1)), "", "a", "ab"],
  "a transform": [
    z
      .string()
      .min(1)
      .transform((text) => text.length),
    "",
    "a",
  ],
};
