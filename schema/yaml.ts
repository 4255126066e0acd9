import { type ScalarTag, stringify } from "yaml";
import { stringifyString } from "yaml/util";
import { isPlainObject, toJson } from "./json.js";
import { type Problem, SchemaError } from "./problem.js";

/**
 * The objects as YAML documents, separated by `---`. Keys are sorted and lines are never folded, so equal objects give
 * equal text. It reads back the same under YAML 1.1, which kubectl uses, and 1.2.
 *
 * @throws SchemaError naming each value that JSON cannot express.
 */
export function toYaml(...objects: readonly object[]): string {
  return objects.map(toDocument).join("---\n");
}

function toDocument(object: unknown): string {
  const problems: Problem[] = [];
  const json = toJson(object, [], problems);
  if (Array.isArray(json)) problems.push({ path: "", message: "it is an array. Spread it: toYaml(...objects)." });
  else if (problems.length === 0 && !isPlainObject(json)) problems.push({ path: "", message: "it is not an object." });
  if (problems.length > 0) throw new SchemaError("The value cannot be written as YAML", problems);
  return stringify(json, {
    customTags: (tags) => [stringTag, numberTag, ...tags],
    sortMapEntries: true,
    aliasDuplicateObjects: false,
    lineWidth: 0,
    singleQuote: false,
    doubleQuotedAsJSON: true,
    blockQuote: "literal",
  });
}

/**
 * What some reader takes for a boolean, null, a merge, a number or a time. kubectl's goes beyond both specifications
 * (`1_0`, `0B1`, `0O7`), so whatever is made only of the characters of numbers and times counts.
 */
const NOT_A_STRING =
  /^(?:|~|=|<<|y|n|yes|no|on|off|true|false|null|[-+]?\.(?:inf|nan)|[-+_]*0_*[xob][\w+-]*|e[-+]?\d+|[-+.\d][-+.\d_:etz ]*)$/i;

/** Line breaks in YAML 1.1 alone, and characters that no reader takes unescaped or that the eye would miss. */
const ESCAPED = /[\p{Cc}\u00a0\u2028\u2029\ufeff\ufffe\uffff]/gu;

/** Lines that a literal block holds with no indicator and no invisible space at an end. */
const TIDY_LINES = /^(?!\s)(?!.* (?:\n|$))(?!.*\n\n$)/s;

const stringTag: ScalarTag = {
  tag: "tag:yaml.org,2002:str",
  default: true,
  identify: (value) => typeof value === "string",
  resolve: (text) => text,
  stringify(scalar, context) {
    const text = String(scalar.value);
    const needsQuotes =
      NOT_A_STRING.test(text) ||
      /^(?:---|\.\.\.|[?:])/.test(text) ||
      text.replaceAll("\n", "").search(ESCAPED) !== -1 ||
      (text.includes("\n") && (context.implicitKey || !TIDY_LINES.test(text)));
    // Half of a surrogate pair has no spelling that kubectl reads. The server stores U+FFFD for it too.
    const whole = text.replace(/\p{Cs}/gu, "\ufffd");
    if (!needsQuotes) return stringifyString({ value: whole }, context);
    return JSON.stringify(whole).replace(ESCAPED, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);
  },
};

/** In YAML 1.1 a float needs a dot, so `1e+21` would be a string. JSON has no -0. */
const numberTag: ScalarTag = {
  tag: "tag:yaml.org,2002:float",
  default: true,
  identify: (value) => typeof value === "number",
  // Among the tags that identify a value, the library prefers those with a test.
  test: /^-?\d+\.0e[-+]\d+$/,
  resolve: (text) => Number(text),
  stringify: ({ value }) => String(value).replace(/^(-?\d+)e/, "$1.0e"),
};
