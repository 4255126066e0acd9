import { type ChildProcess, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { watchdogProgram } from "./watchdog.js";

/** A program that runs in a sandbox. */
export interface Program {
  readonly name: string;
  /** Undefined when it could not be started. */
  readonly pid: number | undefined;
  /** How it ended, as in "exited with 0"; undefined while it runs. */
  readonly ended: string | undefined;
  /** All that it has written to stdout and stderr. */
  output(): string;
  /** Resolves once it is gone. */
  kill(): Promise<void>;
}

/** What the watchdog says of the program with this id; 0 is the watchdog itself. */
interface Report {
  id: number;
  pid?: number | undefined;
  ended?: string | undefined;
}

/**
 * A folder, and programs that run in it, none of which outlives this process, even if its whole process group is
 * killed. An idle sandbox does not keep the process alive.
 */
export class Sandbox {
  readonly folder: string;
  readonly #watchdog: ChildProcess;
  readonly #reports = new Map<number, Report>();
  readonly #waiting = new Set<() => void>();
  #lastId = 0;
  #gone: string | undefined;
  #closing: Promise<void> | undefined;

  private constructor(folder: string) {
    this.folder = folder;
    // NODE_OPTIONS could load a debugger or a coverage tool into the watchdog.
    const { NODE_OPTIONS: _, ...env } = process.env;
    this.#watchdog = spawn(process.execPath, ["--input-type=commonjs", "-e", watchdogProgram, folder], {
      env,
      detached: true,
      windowsHide: true,
      stdio: ["ignore", "ignore", "ignore", "ipc"],
    });
    const wake = (): void => {
      for (const check of this.#waiting) check();
    };
    const gone = (how: string): void => {
      this.#gone ??= how;
      wake();
    };
    this.#watchdog.on("error", (error) => gone(error.message));
    this.#watchdog.on("exit", () => gone("lost its watchdog"));
    this.#watchdog.on("message", (report: Report) => {
      this.#reports.set(report.id, { ...this.#reports.get(report.id), ...report });
      wake();
    });
  }

  /** Makes the folder, by default a new temporary one. If it exists, rejects with the code `EEXIST` and leaves it alone. */
  static async open(folder = join(tmpdir(), `kubezod-${randomBytes(6).toString("hex")}`)): Promise<Sandbox> {
    const sandbox = new Sandbox(resolve(folder));
    await sandbox.#until(() => sandbox.#reports.has(0));
    const report = sandbox.#reports.get(0);
    if (report?.pid !== undefined) return sandbox;
    const code = report?.ended ?? sandbox.#gone;
    throw Object.assign(new Error(`Cannot make the folder ${folder} for a test cluster: ${code}.`), { code });
  }

  /** Starts a program with exactly this environment. A failure to start shows in its `ended`. */
  async start(command: string, args: readonly string[], env: NodeJS.ProcessEnv): Promise<Program> {
    const id = ++this.#lastId;
    const name = basename(command);
    const log = join(this.folder, `${name}.${id}.log`);
    const ended = (): string | undefined => this.#reports.get(id)?.ended ?? this.#gone;
    this.#send({ id, command, args, env, log });
    await this.#until(() => this.#reports.has(id));
    return {
      name,
      pid: this.#reports.get(id)?.pid,
      get ended() {
        return ended();
      },
      output: () => readIfThere(log),
      kill: () => {
        this.#send({ id });
        return this.#until(() => ended() !== undefined);
      },
    };
  }

  /** Resolves once the programs and the folder are gone. */
  close(): Promise<void> {
    this.#closing ??= this.#close();
    return this.#closing;
  }

  async #close(): Promise<void> {
    if (this.#watchdog.connected) this.#watchdog.disconnect();
    await this.#until(() => false);
    if (this.#watchdog.exitCode === 0) return;
    // Someone killed the watchdog, so its work falls to us.
    for (const { id, pid, ended } of this.#reports.values()) {
      if (id !== 0 && pid !== undefined && ended === undefined) killIfThere(pid);
    }
    await rm(this.folder, { recursive: true, force: true, maxRetries: 10 });
  }

  #send(message: object): void {
    // A closed channel shows as the watchdog's exit.
    if (this.#watchdog.connected) this.#watchdog.send(message, () => {});
  }

  /** Resolves when the condition holds or the watchdog is gone, and keeps the process alive only that long. */
  #until(condition: () => boolean): Promise<void> {
    return new Promise((done) => {
      const check = (): void => {
        if (this.#gone === undefined && !condition()) return;
        this.#waiting.delete(check);
        if (this.#waiting.size === 0) {
          this.#watchdog.unref();
          this.#watchdog.channel?.unref();
        }
        done();
      };
      this.#waiting.add(check);
      this.#watchdog.ref();
      this.#watchdog.channel?.ref();
      check();
    });
  }
}

function readIfThere(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return "";
  }
}

function killIfThere(pid: number): void {
  try {
    process.kill(pid, "SIGKILL");
  } catch {
    // It has ended already.
  }
}

/** An error that says how a program ended and shows the last that it wrote. */
export function failureOf(program: Program): Error {
  const lines = program.output().trimEnd().split("\n").slice(-15);
  return new Error(`${program.name} ${program.ended}. The end of its output:\n  ${lines.join("\n  ")}`);
}
