import { EventEmitter, getEventListeners } from "node:events";
import { fstatSync, readdirSync } from "node:fs";
import type { Footprint } from "../journal.js";

type Source = EventEmitter | EventTarget;

/**
 * From now on follows everything that gets a listener, and returns the function that measures. Listeners count only on
 * what has lasted since the measurement before, which leaves out the requests that happen to be in flight.
 */
export function trackFootprint(): () => Footprint {
  const collect = globalThis.gc;
  if (!collect) throw new Error("The replica needs node --expose-gc.");
  const sources = new Set<WeakRef<Source>>();
  const lasting = new WeakSet<Source>();
  const typesOf = new WeakMap<Source, Set<string>>();
  const follow = <Add extends (...args: never[]) => unknown>(add: Add): Add =>
    new Proxy(add, {
      apply(target, source: Source, args) {
        const types = typesOf.get(source) ?? new Set();
        if (types.size === 0) sources.add(new WeakRef(source));
        typesOf.set(source, types.add(args[0]));
        return Reflect.apply(target, source, args);
      },
    });
  for (const method of ["on", "addListener", "prependListener"] as const) {
    EventEmitter.prototype[method] = follow(EventEmitter.prototype[method]);
  }
  EventTarget.prototype.addEventListener = follow(EventTarget.prototype.addEventListener);

  return () => {
    collect();
    let listeners = 0;
    for (const ref of sources) {
      const source = ref.deref();
      if (!source) sources.delete(ref);
      else if (!lasting.has(source)) lasting.add(source);
      else for (const type of typesOf.get(source) ?? []) listeners += getEventListeners(source, type).length;
    }
    collect();
    return { heap: process.memoryUsage().heapUsed, sockets: readdirSync("/dev/fd").filter(isSocket).length, listeners };
  };
}

function isSocket(descriptor: string): boolean {
  try {
    return fstatSync(Number(descriptor)).isSocket();
  } catch {
    // The descriptor that read the folder is closed by now.
    return false;
  }
}
