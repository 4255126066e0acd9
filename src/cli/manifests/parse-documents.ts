import { Composer, CST, Lexer, LineCounter, Parser } from "yaml";
import { UsageError } from "../usage-error.js";
import { LIMITS } from "./limits.js";
import { ValueReader } from "./value-reader.js";

/** One YAML or JSON document. */
export interface ParsedDocument {
  readonly value: unknown;
  /** The file and line where it starts. */
  readonly origin: string;
  /** Where the file is ambiguous, and how it was read. */
  readonly warnings: readonly string[];
}

/** How to go on from a Helm template. */
export const HELM_ADVICE = "Render it first: helm template --include-crds <chart> | kubezod import -";

/** What copying from a web page leaves behind, which the parser's own message does not name. */
const STRAY_TEXT = [
  [/^\s*```/, "the line is a Markdown code fence. Remove it."],
  [/^\s*\/[/*]/, "the line is a JavaScript comment. Remove it."],
  [/\u00a0/, "the line has a no-break space (U+00A0). Replace it with a space."],
] as const;

/** Parses YAML documents, or JSON values one after another. Every refusal names the file and the line. */
export function parseDocuments(text: string, label: string): ParsedDocument[] {
  const lines = new LineCounter();
  const place = (offset: number): string => `${label}:${lines.linePos(offset).line}`;
  const reader = new ValueReader(place);
  const documents: ParsedDocument[] = [];
  // The library compares each key with every other; the reader finds repeats in linear time.
  const composer = new Composer({ schema: "failsafe", uniqueKeys: false });
  for (const document of composer.compose(tokensOf(text, lines, place))) {
    const [error] = document.errors;
    if (error) throw new UsageError(`${place(error.pos[0])}: ${explain(text, error.pos[0], error.message)}`);
    const origin = place(document.contents?.range[0] ?? 0);
    if (documents.push({ ...reader.read(document.contents), origin }) > LIMITS.documents) {
      throw new UsageError(`${origin}: too many documents: the limit is ${LIMITS.documents}. Split the file.`);
    }
  }
  return documents;
}

/** The library's parser, watched at each step so that a hostile file is refused before it is built. */
function* tokensOf(text: string, lines: LineCounter, place: (offset: number) => string): Generator<CST.Token> {
  const parser = new Parser(lines.addNewLine);
  lines.addNewLine(0);
  let aliases = 0;
  let tokens = 0;
  let previous = "";
  let afterJsonValue = false;
  for (const lexeme of new Lexer().lex(text)) {
    const type = previous === CST.SCALAR ? "scalar" : CST.tokenType(lexeme);
    const refuse = (cause: string): UsageError => new UsageError(`${place(parser.offset)}: ${cause}`);
    if (type === "flow-map-start" && previous === "{") {
      throw refuse(`this is a Helm template, not a manifest. ${HELM_ADVICE}`);
    }
    if (++tokens > LIMITS.tokens) {
      throw refuse(`too large: the size limit is ${LIMITS.tokens} YAML tokens. Split the file.`);
    }
    if (type === "alias" && ++aliases > LIMITS.aliases) {
      throw refuse(`too many YAML aliases: the limit is ${LIMITS.aliases}.`);
    }
    // `jq` and `kubectl get --watch` print JSON values with no `---` between them.
    if (afterJsonValue && type === "flow-map-start") yield* [...parser.end(), ...parser.next(CST.DOCUMENT)];
    for (const token of parser.next(lexeme)) {
      // The composer would gather these to the end of the document, however many there are.
      if (token.type === "error") throw refuse(explain(text, token.offset, token.message));
      yield token;
    }
    if (parser.stack.length > LIMITS.depth + 2) {
      throw refuse(`nested too deeply: the depth limit is ${LIMITS.depth} levels.`);
    }
    if (type !== "space" && type !== "newline") afterJsonValue = type === "flow-map-end" && parser.stack.length === 2;
    previous = lexeme;
  }
  yield* parser.end();
}

function explain(text: string, offset: number, message: string): string {
  const start = text.lastIndexOf("\n", offset - 1) + 1;
  const [line = ""] = text.slice(start, start + 1000).split("\n", 1);
  if (/\{\{.*\}\}/.test(line) && !/^\s*[[{]\s*["{]?"/.test(line)) {
    return `this is a Helm template, not a manifest. ${HELM_ADVICE}`;
  }
  if (/^\s*<(!doctype|html)/i.test(text.slice(0, 200))) return "this is a web page. Download the raw file instead.";
  const hint = STRAY_TEXT.find(([sign]) => sign.test(line))?.[1];
  return `not valid YAML or JSON: ${hint ?? message.slice(0, 200)}`;
}
