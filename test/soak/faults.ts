import type { ControlPlane } from "../../src/testing/cluster/control-plane.js";
import type { Fleet, Replica } from "./fleet.js";
import { now } from "./journal.js";
import { until } from "./until.js";
import type { Workload } from "./workload.js";

export interface Scene {
  readonly plane: ControlPlane;
  readonly fleet: Fleet;
  readonly workload: Workload;
}

export const CONTROLLERS = ["garbage-collector-controller"];

/** Resolves once the fault is over: to the milliseconds until the next leader's first pass, if it is a signal. */
type Fault = (scene: Scene, leader: Replica) => Promise<number | undefined>;

export const FAULTS = {
  SIGTERM: (scene, leader) => endWith("SIGTERM", scene, leader),
  SIGKILL: (scene, leader) => endWith("SIGKILL", scene, leader),

  /** The leader stops in the middle of a pass, and wakes once another has taken its place. */
  async SIGSTOP(scene, leader): Promise<undefined> {
    leader.process.send("pause", () => {});
    await until("the leader to pause", () => leader.paused || leader.exit !== undefined);
    if (!leader.paused) return FAULTS.SIGSTOP(scene, await scene.fleet.leader());
    await scene.fleet.successionOf(leader);
    leader.process.kill("SIGCONT");
    await until("the woken leader to exit", () => leader.exit);
  },

  /** The leader's connections go silent, new ones too. Its last writes land late, once its successor is at work. */
  async partition({ fleet, workload }, leader): Promise<undefined> {
    const late = leader.proxy.hold({ method: "PATCH" }, { times: 4 });
    await until("writes to hold back", () => late.hits.length === 4 || leader.exit !== undefined);
    const restore = leader.proxy.blackhole({ later: true });
    await fleet.successionOf(leader).finally(restore);
    await until("the leader that was cut off to exit", () => leader.exit);
    await edits(workload, 10);
    leader.proxy.releaseAll();
  },

  async "API server restart"({ plane }): Promise<undefined> {
    await plane.restartApiServer(() => plane.compact());
    // The garbage collector would otherwise sit out a backoff of up to a minute.
    await plane.startControllers(CONTROLLERS);
  },

  /** No replica can watch while changes go on, and etcd then forgets the versions that they would resume from. */
  async compaction({ plane, fleet, workload }): Promise<undefined> {
    for (const proxy of fleet.proxies) proxy.refuse({ verb: "watch" }, 503);
    for (const proxy of fleet.proxies) proxy.cutConnections();
    await edits(workload, 10);
    await plane.compact();
    for (const proxy of fleet.proxies) proxy.releaseAll();
  },

  /** Resets, some of them after the server has carried out a write and before the leader has heard so. */
  async "cut connections"({ fleet, workload }, leader): Promise<undefined> {
    for (const proxy of fleet.proxies) proxy.cutConnections();
    for (const resource of ["widgets", "configmaps"]) {
      leader.proxy.cut({ method: "PATCH", resource }, { at: "response", times: 2 });
    }
    await edits(workload, 10);
    leader.proxy.releaseAll();
  },

  /** Open connections go silent, as behind a load balancer that forgot them. Only a ping can tell, after 45 s. */
  async "black hole"({ fleet }, leader): Promise<undefined> {
    const known = new Set(leader.proxy.watches());
    const restores = fleet.proxies.map((proxy) => proxy.blackhole());
    await until("the leader to notice its dead watches", () => {
      return leader.exit !== undefined || leader.proxy.watches().some((watch) => !known.has(watch));
    });
    for (const restore of restores) restore();
  },
} satisfies Record<string, Fault>;

export type FaultName = keyof typeof FAULTS;

async function endWith(signal: NodeJS.Signals, { fleet }: Scene, leader: Replica): Promise<number> {
  const sent = now();
  leader.process.kill(signal);
  const firstPass = await fleet.successionOf(leader);
  await until(`the leader to exit on ${signal}`, () => leader.exit);
  return firstPass - sent;
}

async function edits({ counts }: Workload, count: number): Promise<void> {
  const wanted = counts.edits + count;
  await until("more edits", () => counts.edits >= wanted);
}
