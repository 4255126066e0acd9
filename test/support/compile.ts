import { join } from "node:path";
import { fileURLToPath } from "node:url";
import ts from "typescript";

const root = fileURLToPath(new URL("../..", import.meta.url));

/** One compile error in a snippet. */
export interface Diagnostic {
  /** The whole message, with its elaboration, as an editor shows it. */
  message: string;
  code: number;
  /** The snippet's line on which the error starts, trimmed. */
  line: string;
}

/** A snippet's errors. The first call compiles every snippet added so far, in one program. */
export type Compiled = () => Diagnostic[];

/**
 * Type-checks snippets against the source, as modules of a user's that import `kubezod` by name. Add them while the
 * test file is being collected, so that they share one program. Each gets `prelude` in front of it.
 *
 * @example
 * const compile = compiler('import { kinds } from "kubezod";');
 * const errors = compile("kinds.Deploymnt;");
 * test("refuses an unknown kind", () => expect(errors()).toHaveLength(1));
 */
export function compiler(prelude = "", overrides: ts.CompilerOptions = {}): (snippet: string) => Compiled {
  const snippets = new Map<string, string>();
  let program: ts.Program | undefined;

  return (snippet) => {
    const path = join(root, "test", `snippet-${snippets.size}.ts`).replaceAll("\\", "/");
    snippets.set(path, `${prelude}\n${snippet}\nexport {};\n`);
    return () => {
      if (program?.getSourceFile(path) === undefined) program = createProgram(snippets, overrides);
      return diagnosticsOf(program, path);
    };
  };
}

function createProgram(snippets: ReadonlyMap<string, string>, overrides: ts.CompilerOptions): ts.Program {
  const { config } = ts.readConfigFile(join(root, "tsconfig.json"), ts.sys.readFile);
  const parsed = ts.parseJsonConfigFileContent({ ...config, include: [], files: [] }, ts.sys, root);
  const options = { ...parsed.options, ...overrides };
  const host = ts.createCompilerHost(options);
  const { readFile, fileExists } = host;
  host.readFile = (path) => snippets.get(path) ?? readFile(path);
  host.fileExists = (path) => snippets.has(path) || fileExists(path);
  host.jsDocParsingMode = ts.JSDocParsingMode.ParseNone;
  return ts.createProgram([...snippets.keys()], options, host);
}

function diagnosticsOf(program: ts.Program, path: string): Diagnostic[] {
  const file = program.getSourceFile(path);
  if (file === undefined) throw new Error(`${path} is not in the program`);
  const lines = file.text.split("\n");
  return [
    ...program.getOptionsDiagnostics(),
    ...program.getSyntacticDiagnostics(file),
    ...program.getSemanticDiagnostics(file),
    ...(program.getCompilerOptions().declaration ? program.getDeclarationDiagnostics(file) : []),
  ].map(({ messageText, code, start = 0 }) => ({
    message: ts.flattenDiagnosticMessageText(messageText, "\n"),
    code,
    line: lines[file.getLineAndCharacterOfPosition(start).line]?.trim() ?? "",
  }));
}
