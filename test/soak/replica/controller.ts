import { setTimeout as sleep } from "node:timers/promises";
import { createController, kinds } from "../../../src/index.js";
import type { PassBegan } from "../journal.js";
import { childNames, NAMESPACE, Widget, type WidgetObject } from "../widget.js";
import { note } from "./note.js";

/** Long enough for the next edit of a busy object to arrive while its pass runs. */
const WORK = 10;

let passes = 0;
let pauseWanted = false;

/** Makes the next pass that has something to write send SIGSTOP to its own process, just ahead of that write. */
export function pauseInNextPass(): void {
  pauseWanted = true;
}

function pauseIfWanted(): void {
  if (!pauseWanted) return;
  pauseWanted = false;
  note({ type: "pausing" });
  process.kill(process.pid, "SIGSTOP");
}

async function noted<T>(step: PassBegan["step"], widget: WidgetObject, work: () => Promise<T>): Promise<T> {
  const { name, uid, generation = 0 } = widget.metadata;
  const pass = ++passes;
  let ok = false;
  note({ type: "pass began", pass, step, name, uid, generation, begun: widget.status?.begun ?? 0 });
  try {
    const result = await work();
    ok = true;
    return result;
  } finally {
    note({ type: "pass ended", pass, ok });
  }
}

export const controller = createController({
  name: "widget-controller",
  resource: Widget,
  namespace: NAMESPACE,
  owns: [kinds.ConfigMap],
  workers: 8,
  finalizer: {
    name: "soak.example.com/cleanup",
    cleanup: (widget) => noted("cleanup", widget, () => sleep(WORK)),
  },
  reconcile: (widget, ctx) =>
    noted("reconcile", widget, async () => {
      const { metadata, spec, status } = widget;
      const { uid, generation = 0 } = metadata;
      if (status?.observedGeneration !== generation) {
        await sleep(WORK);
        pauseIfWanted();
        if (generation > 1) {
          await ctx.saveStatus({ begun: generation });
          note({ type: "saved", uid, begun: generation });
        }
        // Few, because Events take so long to fill their bound that they would pass for a leak.
        if (spec.birth % 8 === 0) ctx.event("Normal", "Changed", "The spec has changed.");
      }
      for (const name of childNames(widget)) {
        await ctx.apply(kinds.ConfigMap, { metadata: { name }, data: { value: String(spec.value) } });
      }
      await ctx.prune(kinds.ConfigMap);
      return { status: { begun: generation, observedGeneration: generation, birth: spec.birth, value: spec.value } };
    }),
});
