import { datetimeRegex, type ZodNumber, type ZodNumberCheck, ZodString, type ZodStringCheck } from "zod/v3";
import { zodPatterns, zodToJsonSchema } from "zod-to-json-schema";
import type { JsonSchema } from "../json-schema.js";
import { constrain } from "../limits.js";
import { cannotEnforce, createNode, type Node, type Report } from "../node.js";
import { addFormatPattern, addPattern } from "../patterns.js";
import { CHECK_AFTER_REWRITE, unknownKind } from "../refusals.js";
import { addUrl } from "../url.js";

const NUMBER_CHECKS = new Set(["min", "max", "int", "multipleOf", "finite"]);
/** The string checks that zod-to-json-schema renders with Zod's own meaning. */
const FAITHFUL = new Set("min max length email emoji cuid cuid2 nanoid base64 base64url cidr".split(" "));
const REWRITES = new Set(["trim", "toLowerCase", "toUpperCase"]);

const AMOUNT = "[-+]?\\d+([.,]\\d+)?";
const DURATION = `^[-+]?P(${AMOUNT}[YMWD])*(${AMOUNT}[YMWD]|T(${AMOUNT}[HMS])+)$`;

export function readNumber(schema: ZodNumber, path: string, report: Report): Node {
  const node = createNode(path, "number");
  // One at a time, because zod-to-json-schema keeps the last of two bounds and not the tighter.
  for (const check of schema._def.checks) {
    if (!NUMBER_CHECKS.has(check.kind)) report(path, unknownKind("check", check.kind));
    const { type, exclusiveMinimum, exclusiveMaximum, ...limits } = render(withCheck(schema, check));
    if (type === "integer") node.kind = "integer";
    constrain(node.limits, limits);
    if (typeof exclusiveMinimum === "number")
      constrain(node.limits, { minimum: exclusiveMinimum, exclusiveMinimum: true });
    if (typeof exclusiveMaximum === "number")
      constrain(node.limits, { maximum: exclusiveMaximum, exclusiveMaximum: true });
  }
  return node;
}

export function readString(schema: ZodString, path: string, report: Report): Node {
  const node = createNode(path, "string");
  for (const check of schema._def.checks) {
    if (REWRITES.has(check.kind)) node.rewritten = true;
    else if (node.rewritten) cannotEnforce(node, CHECK_AFTER_REWRITE);
    else if (FAITHFUL.has(check.kind)) addRendered(node, check);
    else if (!addCorrected(node, check)) report(path, unknownKind("check", check.kind));
  }
  return node;
}

function addRendered(node: Node, check: ZodStringCheck): void {
  const { minLength, maxLength, pattern, allOf } = render(withCheck(ZodString.create(), check));
  constrain(node.limits, {
    ...(minLength !== undefined && { minLength }),
    ...(maxLength !== undefined && { maxLength }),
  });
  // A cidr() of either version comes as two patterns, of which one must match.
  const source = pattern ?? allOf?.map((branch) => branch.pattern).join("|");
  if (source !== undefined) addFormatPattern(node, { source, flags: check.kind === "emoji" ? "u" : "" });
}

/** The checks for which zod-to-json-schema drops a flag or an option, or names a format that the server reads otherwise. */
function addCorrected(node: Node, check: ZodStringCheck): boolean {
  const add = (source: string, flags = "") => addPattern(node, { source, flags });
  const literally = (text: string) => text.replace(/[\\^$.|?*+()[\]{}]/g, "\\$&");
  const inside = (regex: RegExp) => regex.source.slice(1, -1);
  const dateTime = (precision: number | null) =>
    inside(datetimeRegex({ precision })).slice(0, -"(Z)".length).split("T");

  if (check.kind === "regex") addPattern(node, check.regex);
  else if (check.kind === "startsWith") add(`^${literally(check.value)}`);
  else if (check.kind === "endsWith") add(`${literally(check.value)}$`);
  else if (check.kind === "includes")
    add((check.position && check.value ? `^[^]{${check.position},}` : "") + literally(check.value));
  else if (check.kind === "uuid") add(zodPatterns.uuid.source);
  else if (check.kind === "ulid") add(zodPatterns.ulid.source, "i");
  else if (check.kind === "url") addUrl(node);
  else if (check.kind === "jwt") add(zodPatterns.jwt.source);
  else if (check.kind === "duration") constrain(node.limits, { pattern: DURATION });
  else if (check.kind === "datetime") addPattern(node, datetimeRegex(check));
  else if (check.kind === "date") add(`^${dateTime(null)[0]}$`);
  else if (check.kind === "time") add(`^${dateTime(check.precision)[1]}$`);
  else if (check.kind === "ip") {
    const { ipv4, ipv6Cidr } = zodPatterns;
    const ipv6 = `${ipv6Cidr.source.slice(0, ipv6Cidr.source.lastIndexOf("\\/"))}$`;
    add([check.version !== "v6" && ipv4.source, check.version !== "v4" && ipv6].filter(Boolean).join("|"));
  } else return false;
  return true;
}

/** JSON Schema draft 7, where an exclusive bound is a number of its own. */
type Rendered = Omit<JsonSchema, "exclusiveMinimum" | "exclusiveMaximum"> & {
  exclusiveMinimum?: number;
  exclusiveMaximum?: number;
};

function render(schema: ZodString | ZodNumber): Rendered {
  const options = { emailStrategy: "pattern:zod", base64Strategy: "pattern:zod" } as const;
  const { $schema, description, ...keywords } = zodToJsonSchema(schema, options);
  return keywords as Rendered;
}

function withCheck<Scalar extends ZodString | ZodNumber>(
  schema: Scalar,
  check: ZodStringCheck | ZodNumberCheck,
): Scalar {
  return Reflect.construct(schema.constructor, [{ ...schema._def, checks: [check] }]);
}
