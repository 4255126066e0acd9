import { type Duration, parseDuration } from "../../../schema/duration.js";
import { formatProblems, type Problem } from "../../../schema/problem.js";
import { type LabelSelector, parseSelector, type Selector } from "../../../schema/selector.js";
import { describeError } from "../../telemetry/causes.js";

class OptionsError extends Error {
  override readonly name = "OptionsError";
  readonly problems: Problem[];

  constructor(heading: string, problems: Problem[]) {
    super(formatProblems(heading, problems));
    this.problems = problems;
  }
}

/** Collects all that is wrong with some options. After a mistake each method returns a stand-in, so checking goes on. */
export class Checker {
  readonly #problems: Problem[] = [];

  /** Notes the message, if there is one. */
  report(path: string, message: string | false | undefined): void {
    if (message) this.#problems.push({ path, message: /[.?]$/.test(message) ? message : `${message}.` });
  }

  /** Notes what the server would say against a name. */
  name(path: string, value: string, check: (text: string) => string | undefined): void {
    const message = check(value);
    this.report(path, message && `${JSON.stringify(value) ?? "it"} ${message}`);
  }

  /** A misspelt option would otherwise be ignored in silence. Returns whether there is an object to check further. */
  keys(path: string, options: unknown, known: readonly string[]): options is object {
    if (typeof options !== "object" || options === null) {
      this.report(path, options !== undefined && `must be an object, with any of ${known.join(", ")}`);
      return false;
    }
    for (const key of Object.keys(options)) {
      this.report(path ? `${path}.${key}` : key, !known.includes(key) && `no such option. Use ${known.join(", ")}`);
    }
    return true;
  }

  callback(path: string, value: unknown, { required = false } = {}): void {
    this.report(path, typeof value !== "function" && (required || value !== undefined) && "must be a function");
  }

  /** Milliseconds, or NaN after a mistake, so that no comparison reports it again. */
  duration(path: string, value: Duration, { zero = false } = {}): number {
    try {
      const milliseconds = parseDuration(value);
      if (milliseconds > 0 || (zero && milliseconds === 0)) return milliseconds;
      this.report(path, zero ? "must not be negative" : "must be longer than zero");
    } catch (error) {
      this.report(path, describeError(error));
    }
    return Number.NaN;
  }

  selector(path: string, labels: LabelSelector | undefined): Selector {
    try {
      return parseSelector(labels);
    } catch (error) {
      this.report(path, describeError(error));
      return parseSelector();
    }
  }

  /** Throws one error with every problem, if there is any. */
  finish(heading: string): void {
    if (this.#problems.length > 0) throw new OptionsError(heading, this.#problems);
  }
}
