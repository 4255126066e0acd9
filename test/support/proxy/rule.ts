import { type Match, matches, type Recorded } from "./recorded.js";

/** Before the request is forwarded, or after the real server has answered and before the client hears of it. */
export type Stage = "request" | "response";

export interface RuleOptions {
  /** Defaults to "request". */
  at?: Stage;
  /** How many requests it catches. Defaults to all, until `release()`. */
  times?: number;
}

export interface Answer {
  status: number;
  /** Defaults to a Status object for the code. Anything but a string or a Buffer is sent as JSON. */
  body?: unknown;
  headers?: Record<string, string>;
}

export type Action =
  | { type: "refuse"; answer: Answer }
  | { type: "delay"; ms: number }
  | { type: "hold" }
  | { type: "cut" }
  | { type: "reset"; code: number };

export class Rule {
  /** The requests that it has caught. */
  readonly hits: Recorded[] = [];
  readonly action: Action;
  readonly released: Promise<void>;
  readonly #match: Match;
  readonly #stage: Stage;
  #left: number;
  #release = (): void => {};

  constructor(match: Match, action: Action, { at = "request", times = Infinity }: RuleOptions = {}) {
    this.action = action;
    this.#match = match;
    this.#stage = at;
    this.#left = times;
    this.released = new Promise((resolve) => {
      this.#release = resolve;
    });
  }

  /** Catches nothing more, and lets go of what it holds or delays. */
  release(): void {
    this.#left = 0;
    this.#release();
  }

  catches(request: Recorded, stage: Stage): boolean {
    if (this.#left <= 0 || stage !== this.#stage || !matches(this.#match, request)) return false;
    this.#left--;
    this.hits.push(request);
    return true;
  }
}
