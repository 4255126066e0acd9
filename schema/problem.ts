/** One mistake, and where it is. */
export interface Problem {
  /** The field or option, such as `spec.ports[0].name`. */
  path: string;
  /** What is wrong, and how to mend it. */
  message: string;
}

/** `heading (2 problems):`, then one indented line for each. */
export function formatProblems(heading: string, problems: readonly Problem[]): string {
  const count = problems.length === 1 ? "1 problem" : `${problems.length} problems`;
  const lines = problems.map(({ path, message }) => (path === "" ? `  ${message}` : `  ${path}: ${message}`));
  return [`${heading} (${count}):`, ...lines].join("\n");
}

/** A schema that cannot become a CRD, or a value that does not fit its schema. */
export class SchemaError extends Error {
  override readonly name = "SchemaError";
  /** Every problem that was found. */
  readonly problems: Problem[];

  constructor(heading: string, problems: readonly Problem[]) {
    super(formatProblems(heading, problems));
    this.problems = [...problems];
  }
}

/** The keys and indexes that lead to a value. */
export type Path = readonly PropertyKey[];

/** Writes a path as `spec.ports[0].name`. A key that would read as several is quoted: `labels["a.b/c"]`. */
export function formatPath(path: Path): string {
  let text = "";
  for (const step of path) {
    const key = String(step);
    if (typeof step === "number") text += `[${key}]`;
    else if (!/^[\w$-]+$/.test(key)) text += `[${JSON.stringify(key)}]`;
    else text += text === "" ? key : `.${key}`;
  }
  return text;
}
