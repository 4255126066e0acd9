import { createClient, type LogSink, run } from "../../../src/index.js";
import type { ReplicaSettings } from "../fleet.js";
import { NAMESPACE } from "../widget.js";
import { controller, pauseInNextPass } from "./controller.js";
import { trackFootprint } from "./footprint.js";
import { note } from "./note.js";
import { tapWrites } from "./wire-tap.js";

const FOOTPRINT_INTERVAL = 5000;

const { server, ca, token, identity, lease }: ReplicaSettings = JSON.parse(process.env.SOAK_REPLICA ?? "");

tapWrites(identity);
const measure = trackFootprint();
measure();
setInterval(() => note({ type: "footprint", ...measure() }), FOOTPRINT_INTERVAL);
process.on("message", pauseInNextPass);
process.on("disconnect", () => process.exit(1));

const sink =
  (level: string): LogSink["info"] =>
  ({ error, err }, message = "") =>
    note({ type: "log", level, message, error: String(error ?? err ?? "") });

await run([controller], {
  client: createClient({ server, tls: { ca }, token: () => token, namespace: NAMESPACE }),
  lease: { ...lease, identity },
  logger: { debug: sink("debug"), info: sink("info"), warn: sink("warn"), error: sink("error") },
  probes: false,
});
