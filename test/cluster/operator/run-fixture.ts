import { once } from "node:events";
import { createController, kinds, run } from "kubezod";

const { namespace, ...options } = JSON.parse(process.argv[2]);

// Each pass waits for a line on stdin.
const controller = createController({
  name: "fixture",
  resource: kinds.ConfigMap,
  namespace,
  async reconcile(_, ctx) {
    ctx.log.info("pass began");
    await once(process.stdin, "data", { signal: ctx.signal });
    ctx.log.info("pass ended");
  },
});

await run([controller], { ...options, beforeExit: () => console.error('{"msg":"before exit"}') });
