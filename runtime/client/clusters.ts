import type { Client } from "./client.js";
import { type ConnectOptions, connect } from "./connect.js";

/** A cluster under a name of your choosing, and where `connect` finds it. */
export interface ClusterRef extends Pick<ConnectOptions, "kubeconfig" | "context"> {
  /** The key that the client is cached under. */
  id: string;
}

/** One cached client for each cluster. */
export interface Clusters {
  /**
   * The client of that id, made the first time that it is asked for; a failure is not cached. An id alone stands for
   * the kubeconfig and context that it last had. With no argument, the cluster that `connect()` finds.
   */
  get(cluster?: ClusterRef): Promise<Client>;
  /** Closes that id's client, so that the next `get` reads its kubeconfig again. */
  refresh(id?: string): Promise<void>;
  /** Closes every client. `get` fails from then on. */
  close(): Promise<void>;
}

/** Clients for an operator that reaches into several clusters. Nothing is read until one is asked for. */
export function createClusters({ telemetry }: Pick<ConnectOptions, "telemetry"> = {}): Clusters {
  const clients = new Map<string | undefined, Promise<Client>>();
  const places = new Map<string | undefined, ConnectOptions>();
  let closed = false;

  async function refresh(id?: string): Promise<void> {
    const client = clients.get(id);
    clients.delete(id);
    (await client?.catch(() => undefined))?.close();
  }

  return {
    async get(cluster) {
      if (closed) throw new Error("These clusters are closed.");
      if (cluster && !cluster.id) throw new Error("A cluster needs an `id` to be cached under.");
      const { id, kubeconfig, context } = cluster ?? {};
      const cached = clients.get(id);
      if (cached) return cached;
      if (kubeconfig !== undefined || context !== undefined) places.set(id, { kubeconfig, context });
      const client = connect({ ...places.get(id), telemetry });
      clients.set(id, client);
      client.catch(() => clients.get(id) === client && clients.delete(id));
      return client;
    },
    refresh,
    async close() {
      closed = true;
      await Promise.all([...clients.keys()].map(refresh));
    },
  };
}
