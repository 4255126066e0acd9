// Every piece of a user's text reaches CEL through this file, and stays text.

const RESERVED = new Set(
  "true false null in as break const continue else for function if import let loop package namespace return var void while".split(
    " ",
  ),
);
const ESCAPES: Record<string, string> = { __: "__underscores__", ".": "__dot__", "-": "__dash__", "/": "__slash__" };

/** The name by which CEL knows a field, or undefined if it cannot reach it. */
export function celName(field: string): string | undefined {
  if (RESERVED.has(field)) return `__${field}__`;
  if (!/^[a-zA-Z_./-][\w./-]*$/.test(field)) return undefined;
  return field.replace(/__|[./-]/g, (text) => ESCAPES[text] ?? text);
}

export function celString(text: string): string {
  return `'${text.replace(/['\\]/g, "\\$&").replace(/[\p{Cc}\u2028\u2029]/gu, unicodeEscape)}'`;
}

/** CEL compares a double only with a double, so a whole one needs its point. */
export function celDouble(value: number): string {
  return /[.e]/.test(String(value)) ? String(value) : `${value}.0`;
}

function celLiteral(value: unknown): string {
  return typeof value === "string" ? celString(value) : String(value);
}

/** `subject` is one of `values`, or with `negated` none of them. */
export function celOneOf(subject: string, values: readonly unknown[], negated = false): string {
  if (values.length === 1) return `${subject} ${negated ? "!=" : "=="} ${celLiteral(values[0])}`;
  const test = `${subject} in [${values.map(celLiteral).join(", ")}]`;
  return negated ? `!(${test})` : test;
}

export function fieldPathOf(fields: readonly string[]): string {
  return fields.map((name) => (/^[\w-]+$/.test(name) ? `.${name}` : `['${name.replace(/['\\]/g, "\\$&")}']`)).join("");
}

/** The server refuses a message with a line break. */
export function oneLine(message: string): string {
  return message.replace(/\n/g, "\\n").replace(/\r/g, "\\r");
}

function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}
