import { onAbort } from "./on-abort.js";
import type { ApiRequest, ApiResponse } from "./transport.js";

/** A transport below the deadline: whatever it waits for, it stops waiting when the call ends. */
export type Sender = (request: ApiRequest, call: Call) => Promise<ApiResponse>;

const LONGEST_TIMER = 2 ** 31 - 1;

/** An error that `isTransient` knows by its code. */
export function codedError(code: string, message: string, cause?: unknown): Error {
  return Object.assign(new Error(message, cause === undefined ? undefined : { cause }), { code });
}

/**
 * One request through all its attempts, with its deadline, its signal and its fence. A request waits for one thing at
 * a time, so one slot for a canceller does the work of an AbortController at a fraction of the cost.
 */
export class Call {
  /** Attempts that reached a connection. */
  attempts = 0;
  #end: { reason: unknown; by: "caller" | "deadline" | "client" } | undefined;
  #cancel: ((reason: unknown) => void) | undefined;
  #timer: NodeJS.Timeout | undefined;
  #endsAt = 0;
  readonly #fence: (() => void) | undefined;
  readonly #leaveSignal: (() => void) | undefined;

  constructor(timeout: number, signal: AbortSignal | undefined, fence: (() => void) | undefined) {
    this.#fence = fence;
    this.#leaveSignal = signal && onAbort(signal, () => this.end(signal.reason, "caller"));
    this.setDeadline(timeout);
  }

  /** What ended the call early. The caller's own reasons, its signal's and its fence's, reach it as they are. */
  get endedBy(): "caller" | "deadline" | "client" | undefined {
    return this.#end?.by;
  }

  /** Milliseconds until the deadline. */
  get remaining(): number {
    return this.#endsAt - performance.now();
  }

  setDeadline(timeout: number): void {
    clearTimeout(this.#timer);
    this.#endsAt = performance.now() + timeout;
    this.#timer = setTimeout(
      () => this.end(codedError("ETIMEDOUT", `timed out after ${Math.round(timeout) / 1000} s`), "deadline"),
      Math.min(timeout, LONGEST_TIMER),
    );
  }

  /** Whether an attempt may go on the wire now. A refusal ends the call with what the fence threw. */
  passFence(): boolean {
    try {
      this.#fence?.();
    } catch (refusal) {
      this.end(refusal, "caller");
    }
    return this.#end === undefined;
  }

  /** Names the way to stop the current wait, in place of the one before. Runs at once if the call has ended. */
  onEnd(cancel: (reason: unknown) => void): void {
    if (this.#end) cancel(this.#end.reason);
    else this.#cancel = cancel;
  }

  /** Settles as the promise does, unless the call ends first. */
  wait<T>(promise: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      this.onEnd(reject);
      promise.then(resolve, reject);
    });
  }

  sleep(milliseconds: number): Promise<void> {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(resolve, milliseconds);
      this.onEnd((reason) => {
        clearTimeout(timer);
        reject(reason);
      });
    });
  }

  end(reason: unknown, by: "caller" | "deadline" | "client"): void {
    if (this.#end) return;
    this.#end = { reason, by };
    const cancel = this.#cancel;
    this.release();
    cancel?.(reason);
  }

  release(): void {
    clearTimeout(this.#timer);
    this.#leaveSignal?.();
    this.#cancel = undefined;
  }
}
