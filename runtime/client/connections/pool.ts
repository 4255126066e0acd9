import type { SecureContext } from "node:tls";
import { type Call, codedError } from "../call.js";
import type { Identity } from "../credentials/credentials.js";
import type { ApiRequest, ApiResponse } from "../transport.js";
import type { Connection } from "./connection.js";
import { Dial } from "./dial.js";
import type { Endpoint } from "./endpoint.js";
import { Exchange } from "./exchange.js";

/** How many connections' worth of room requests get. Watches open as many more as they need. */
const SESSIONS_FOR_REQUESTS = 4;
const SOCKETS_FOR_REQUESTS = 64;

/** The connections to one server. A request may wait for other requests, but nothing ever waits for a watch. */
export class Pool {
  readonly #endpoint: Endpoint;
  readonly #connections = new Set<Connection>();
  readonly #dials = new Set<Dial>();
  readonly #waitingRequests = new Set<Exchange>();
  readonly #waitingWatches = new Set<Exchange>();
  #secureContext: SecureContext | undefined;
  /** What the last connection turned out to be, and so what the next is expected to be. */
  #multiplexed: boolean;

  constructor(endpoint: Endpoint) {
    this.#endpoint = endpoint;
    this.#multiplexed = endpoint.secure;
  }

  send(request: ApiRequest, call: Call, identity: Identity): Promise<ApiResponse> {
    return new Promise((resolve, reject) => {
      if (identity.secureContext !== this.#secureContext) this.#rotate(identity.secureContext);
      const exchange = new Exchange(request, identity.authorization, call, resolve, reject);
      const queue = exchange.isWatch ? this.#waitingWatches : this.#waitingRequests;
      queue.add(exchange);
      call.onEnd((reason) => {
        queue.delete(exchange);
        reject(reason);
        if (this.#waiting === 0) this.#cancelDials(reason);
      });
      this.#dispatch();
    });
  }

  /** The calls have been ended already. */
  close(reason: Error): void {
    this.#cancelDials(reason);
    for (const connection of this.#connections) connection.destroy(reason);
  }

  get #waiting(): number {
    return this.#waitingRequests.size + this.#waitingWatches.size;
  }

  readonly #dispatch = (): void => {
    for (const connection of this.#connections) {
      if (connection.closed) this.#connections.delete(connection);
      else if (this.#waiting > 0) this.#fill(connection);
    }
    if (this.#waiting > 0) for (let wanted = this.#wanted(); this.#dials.size < wanted; ) this.#dial();
  };

  #fill(connection: Connection): void {
    while (connection.load < connection.capacity) {
      const queue = this.#waitingWatches.size > 0 ? this.#waitingWatches : this.#waitingRequests;
      const [exchange] = queue;
      if (!exchange) return;
      queue.delete(exchange);
      // Nothing is awaited between the fence and the wire.
      if (!exchange.call.passFence()) continue;
      exchange.call.attempts++;
      try {
        connection.send(exchange);
      } catch (error) {
        exchange.reject(error);
      }
    }
  }

  /** How many connections should be opening for those who wait. */
  #wanted(): number {
    let room = this.#multiplexed ? SESSIONS_FOR_REQUESTS : SOCKETS_FOR_REQUESTS;
    for (const { capacity, watches } of this.#connections) {
      if (capacity > watches) room -= (capacity - watches) / capacity;
    }
    const wanted = this.#waitingWatches.size + Math.min(this.#waitingRequests.size, Math.max(0, Math.ceil(room)));
    return this.#multiplexed ? Math.min(1, wanted) : wanted;
  }

  #dial(): void {
    const dial = new Dial(this.#endpoint, this.#secureContext, this.#dispatch);
    this.#dials.add(dial);
    dial.connection.then(
      (connection) => {
        if (!this.#dials.delete(dial)) return connection.retire();
        if (connection.capacity === 0) {
          connection.retire();
          return this.#giveUp(codedError("ECONNREFUSED", "the server takes no requests on a new connection"));
        }
        this.#multiplexed = connection.multiplexed;
        this.#connections.add(connection);
        this.#dispatch();
      },
      (error) => {
        if (this.#dials.delete(dial)) this.#giveUp(error);
      },
    );
  }

  /** A dial failed. Requests go on waiting only while another dial, or a request that will end, can make room. */
  #giveUp(error: unknown): void {
    if (this.#dials.size > 0) return;
    const roomComes = [...this.#connections].some(({ capacity, watches }) => capacity > watches);
    for (const queue of roomComes ? [this.#waitingWatches] : [this.#waitingWatches, this.#waitingRequests]) {
      for (const exchange of queue) exchange.reject(error);
      queue.clear();
    }
  }

  /** A connection keeps the certificates that it was opened with, so new ones need new connections. */
  #rotate(secureContext: SecureContext | undefined): void {
    this.#secureContext = secureContext;
    this.#cancelDials(new Error("the certificates changed"));
    for (const connection of this.#connections) connection.retire();
  }

  #cancelDials(reason: unknown): void {
    for (const dial of this.#dials) dial.cancel(reason);
    this.#dials.clear();
  }
}
