import { ControlPlane } from "./control-plane.js";
import { type CrdManifest, installCrds } from "./crds.js";
import type { Endpoint } from "./endpoint.js";
import { startK3s } from "./k3s.js";
import { findSource } from "./source.js";

/** A running API server with its controllers, whatever its source. The token is an administrator's. */
export interface Server extends Endpoint {
  readonly kubeconfig: string;
  /** For files that should go when the server does. */
  readonly folder: string;
  stop(): Promise<void>;
}

interface ServerOptions {
  version?: string | undefined;
  crds?: readonly CrdManifest[];
  apiServerFlags?: readonly string[];
}

/** Starts a server from the first source that this machine has. A failure leaves nothing running. */
export async function startServer({ version, crds = [], apiServerFlags = [] }: ServerOptions): Promise<Server> {
  const source = await findSource(version);
  if (source.type === "none") throw source.error;
  const server =
    source.type === "k3s"
      ? await startK3s(source.version, apiServerFlags)
      : await ControlPlane.start(await source.binaries(), { apiServerFlags });
  try {
    await installCrds(server, crds);
    if (server instanceof ControlPlane) await server.startControllers();
    return server;
  } catch (error) {
    await server.stop();
    throw error;
  }
}
