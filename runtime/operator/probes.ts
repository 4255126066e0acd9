import { once } from "node:events";
import { createServer } from "node:http";
import { describeError } from "../telemetry/causes.js";

/** Where `/healthz` and `/readyz` are served. */
export interface ProbeOptions {
  /** Default: 8081. */
  port?: number | undefined;
  /** Default: every address, since the kubelet calls the pod's own. */
  host?: string | undefined;
}

/** Serves the probes until the process exits. */
export async function serveProbes({ port = 8081, host }: ProbeOptions, isReady: () => boolean): Promise<void> {
  const server = createServer((request, response) => {
    const path = request.url?.split("?", 1)[0];
    const passes = path === "/healthz" || (path === "/readyz" && isReady());
    const [status, text] = passes
      ? [200, "ok"]
      : path === "/readyz"
        ? [503, "the caches have not synced"]
        : [404, "not found"];
    response.writeHead(status, { "content-type": "text/plain" }).end(text);
  });
  try {
    await once(server.listen({ port, host }), "listening");
  } catch (cause) {
    const fix = "Give run() another probes.port, or probes: false.";
    throw new Error(`Could not serve the probes on port ${port}: ${describeError(cause)}. ${fix}`, { cause });
  }
}
