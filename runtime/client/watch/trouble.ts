import { describeError } from "../../telemetry/causes.js";
import type { Logger } from "../../telemetry/logger.js";
import { ApiError } from "../api-error.js";
import { backoff } from "../backoff.js";
import { pluralOf } from "../paths.js";
import type { WatchTarget } from "./stream.js";

const LONGEST_RETRY_AFTER = 300_000;

/** A watcher's run of failures. It says how long to wait, and logs once when the run starts and once when it ends. */
export class Trouble {
  readonly #log: Logger;
  readonly #backoff = backoff({ initial: 100, max: 10_000 });
  #failures = 0;
  #reportedAt: number | undefined;

  constructor(log: Logger, { resource, namespace }: WatchTarget) {
    this.#log = log.child({ resource: pluralOf(resource), namespace });
  }

  /** Milliseconds to wait. A routine failure, such as an expired version, is trouble only when it follows another. */
  failed(error: unknown, routine = false): number {
    const fields = { error: describeError(error) };
    if (this.#reportedAt === undefined && (!routine || this.#failures > 0)) {
      this.#reportedAt = performance.now();
      this.#log.warn(fields, "watch interrupted");
    } else {
      this.#log.debug(fields, "watch will try again");
    }
    const asked = error instanceof ApiError ? Number(error.details.retryAfterSeconds) * 1000 || 0 : 0;
    const wait = this.#backoff(this.#failures++) * (1 - Math.random() / 2);
    return Math.min(asked, LONGEST_RETRY_AFTER) + wait;
  }

  end(): void {
    if (this.#reportedAt !== undefined) {
      const seconds = Math.round((performance.now() - this.#reportedAt) / 100) / 10;
      this.#log.info({ failures: this.#failures, seconds }, "watch resumed");
    }
    this.#failures = 0;
    this.#reportedAt = undefined;
  }
}
