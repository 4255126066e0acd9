import { type ChildProcess, spawn } from "node:child_process";
import { createInterface } from "node:readline";
import type { Endpoint } from "../../src/testing/cluster/endpoint.js";
import type { ApiProxy } from "../support/proxy.js";
import { type Entry, now } from "./journal.js";
import { until } from "./until.js";

/** In milliseconds. */
export interface LeaseTiming {
  duration: number;
  renewDeadline: number;
  retryPeriod: number;
}

export interface ReplicaSettings extends Endpoint {
  identity: string;
  /** Absent for the library's defaults. */
  lease: LeaseTiming | undefined;
}

/** One process, behind the proxy of its place in the fleet. */
export interface Replica {
  readonly id: number;
  readonly proxy: ApiProxy;
  readonly process: ChildProcess;
  ready: boolean;
  paused: boolean;
  firstPass: number | undefined;
  /** Set once it is gone and all its lines are read. */
  exit: string | undefined;
  stderr: string;
}

const RESTART_DELAY = 500;

/** One replica behind each proxy, started again whenever it exits, as a kubelet would. */
export class Fleet {
  readonly journal: Entry[] = [];
  /** Every process there has been. */
  readonly replicas: Replica[] = [];
  readonly proxies: readonly ApiProxy[];
  /** By uid, the newest generation that a pass has been handed. */
  readonly seen = new Map<string, number>();
  readonly #script: string;
  readonly #lease: LeaseTiming | undefined;
  #stopped = false;

  constructor(script: string, proxies: readonly ApiProxy[], lease: LeaseTiming | undefined) {
    this.proxies = proxies;
    this.#script = script;
    this.#lease = lease;
    // A paused process would never notice that its parent has gone.
    process.on("exit", this.#killAll);
    for (const proxy of proxies) this.#start(proxy);
  }

  get running(): Replica[] {
    return this.replicas.filter(({ exit }) => exit === undefined);
  }

  /** The one replica that runs passes, once all the others stand by. */
  leader(): Promise<Replica> {
    return until("a leader with its standbys", () => {
      const ready = this.running.filter((replica) => replica.ready);
      const leaders = ready.filter(({ firstPass }) => firstPass !== undefined);
      return ready.length === this.proxies.length && leaders.length === 1 && leaders[0];
    });
  }

  /** When the next leader after this one began its first pass. */
  successionOf(leader: Replica): Promise<number> {
    const isLater = ({ firstPass = 0 }: Replica): boolean => firstPass > (leader.firstPass ?? 0);
    return until(`a successor to replica ${leader.id}`, () => this.replicas.find(isLater)?.firstPass);
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    this.#killAll();
    await until("the replicas to end", () => this.running.length === 0);
    process.off("exit", this.#killAll);
  }

  readonly #killAll = (): void => {
    for (const replica of this.running) replica.process.kill("SIGKILL");
  };

  #start(proxy: ApiProxy): void {
    if (this.#stopped) return;
    const id = this.replicas.length + 1;
    const { server, ca, token } = proxy;
    const settings: ReplicaSettings = { server, ca, token, identity: `replica-${id}`, lease: this.#lease };
    const child = spawn(process.execPath, ["--expose-gc", this.#script], {
      env: { SOAK_REPLICA: JSON.stringify(settings) },
      stdio: ["ignore", "pipe", "pipe", "ipc"],
    });
    const replica: Replica = {
      ...{ id, proxy, process: child, ready: false, paused: false },
      ...{ firstPass: undefined, exit: undefined, stderr: "" },
    };
    this.replicas.push(replica);
    if (child.stdout) createInterface(child.stdout).on("line", (line) => this.#read(replica, line));
    child.stderr?.on("data", (chunk) => {
      replica.stderr += chunk;
    });
    child.on("close", (code, signal) => {
      replica.exit = signal ?? String(code);
      this.journal.push({ type: "exited", how: replica.exit, by: id, at: now() });
      setTimeout(() => this.#start(proxy), RESTART_DELAY).unref();
    });
  }

  #read(replica: Replica, line: string): void {
    const entry: Entry = { ...JSON.parse(line), by: replica.id };
    this.journal.push(entry);
    if (entry.type === "log" && entry.message === "operator ready") replica.ready = true;
    if (entry.type === "pausing") replica.paused = true;
    if (entry.type !== "pass began") return;
    replica.firstPass ??= entry.at;
    this.seen.set(entry.uid, Math.max(entry.generation, this.seen.get(entry.uid) ?? 0));
  }
}
