/**
 * A TLS proxy on loopback in front of a real API server, which records every request and fails on demand.
 *
 *   const proxy = await startProxy(await sharedCluster(), { http2, http1, maxConcurrentStreams, prefix });
 *   onTestFinished(() => proxy.close());
 *   proxy.client({ token?, telemetry? })     // an administrator's by default; closed with the proxy
 *   proxy.kubeconfig, proxy.server, proxy.ca, proxy.token
 *
 * Records. A `Match` is a predicate, or fields that must be equal: `{ verb: "apply", subresource: "status" }`.
 *   proxy.requests, proxy.find(match), proxy.writes(), proxy.forget()
 *   { method, path, query, verb, group, resource, subresource, namespace, name, headers, body,
 *     status, serverStatus, closed, connection, protocol, at }
 *
 * Rules. Options: `times` (default: until released) and `at`: "request" (default; before forwarding) or "response"
 * (the server has done the work). Each returns `{ hits, release() }`; `proxy.releaseAll()` ends them all.
 *   proxy.refuse(match, 503 | { status, body?, headers? }, options?)
 *   proxy.delay(match, ms, options?)
 *   proxy.hold(match, options?)              // on release it goes on, even if the client has given up meanwhile
 *   proxy.cut(match, options?)               // resets the TCP connection, with all that is on it
 *   proxy.reset(match, code, options?)       // RST_STREAM of that stream alone (7 is REFUSED_STREAM); a cut on HTTP/1.1
 *
 * Watches. Each has `request`, `hold()`, `held`, `release()`, `end()`, `cut()`, `inject(event | text)`, `split(bytes)`.
 *   proxy.watches(match?)                    // those open now
 *   await proxy.watch(match?)                // the first open one, waiting for it if need be
 *   proxy.onWatch(match, (watch) => ...)     // those open now and each later one, before its first event; returns "stop"
 *
 * Connections. Each has `id`, `open`, `blackhole()`, `restore()`, `cut()`, `goaway({ code?, lastStreamId? })`.
 *   proxy.connections                        // all there have been; a request's `connection` is an id
 *   proxy.blackhole({ later? })              // the open ones go silent, and with `later` new ones too; returns "restore"
 *   proxy.cutConnections(), proxy.goaway()
 *
 * Credentials pass through in the Authorization header; a client certificate does not. The proxy's certificate is
 * good for 127.0.0.1, ::1, localhost and proxy.test. Nothing here needs vitest.
 */
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import type { IncomingMessage, ServerResponse } from "node:http";
import { createSecureServer, type Http2ServerRequest, type Http2ServerResponse } from "node:http2";
import { Agent, createServer as createHttpsServer } from "node:https";
import { type AddressInfo, createServer, type Server, type Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { type Client, createClient } from "../../runtime/client/client.js";
import { type Endpoint, writeKubeconfig } from "../../src/testing/cluster/endpoint.js";
import { loopbackCertificate } from "./proxy/certificate.js";
import { Connection } from "./proxy/connection.js";
import { Exchange } from "./proxy/exchange.js";
import { type Match, matches, type Recorded, targetOf } from "./proxy/recorded.js";
import { type Action, type Answer, Rule, type RuleOptions } from "./proxy/rule.js";
import type { WatchStream } from "./proxy/watch-stream.js";

export type { Connection, Match, Recorded, Rule, WatchStream };

export interface ProxyOptions {
  /** Both default to true. */
  http2?: boolean;
  http1?: boolean;
  maxConcurrentStreams?: number;
  /** Serves under this path, such as "/k8s/clusters/c-1", and answers 404 outside it. */
  prefix?: string;
  /** Defaults to 127.0.0.1. */
  host?: "127.0.0.1" | "::1";
  /** False keeps neither requests nor closed connections, for long runs. */
  record?: boolean;
}

type Upstream = Endpoint & { readonly folder?: string };

export async function startProxy(upstream: Upstream, options: ProxyOptions = {}): Promise<ApiProxy> {
  const proxy = new ApiProxy(upstream, options);
  await proxy.ready;
  return proxy;
}

const portOf = (server: Server): number => (server.address() as AddressInfo).port;

export class ApiProxy implements Endpoint {
  readonly ca: string;
  readonly token: string;
  readonly kubeconfig: string;
  readonly requests: Recorded[] = [];
  readonly connections: Connection[] = [];
  readonly ready: Promise<void>;
  server = "";
  readonly #upstream: string;
  readonly #options: ProxyOptions;
  readonly #folder: string;
  readonly #agent: Agent;
  readonly #tls: Server;
  readonly #tcp = createServer({ noDelay: true }, (socket) => this.#accept(socket));
  readonly #rules: Rule[] = [];
  readonly #watches = new Set<WatchStream>();
  readonly #watchListeners = new Set<(watch: WatchStream) => void>();
  readonly #clients: Client[] = [];
  #lastConnection = 0;
  #swallowing = false;

  constructor(upstream: Upstream, options: ProxyOptions) {
    const { http2 = true, http1 = true, maxConcurrentStreams = 250 } = options;
    const certificate = loopbackCertificate();
    this.ca = certificate.cert;
    this.token = upstream.token;
    this.#upstream = upstream.server;
    this.#options = options;
    this.#folder = mkdtempSync(join(upstream.folder ?? tmpdir(), "proxy-"));
    this.kubeconfig = join(this.#folder, "kubeconfig");
    this.#agent = new Agent({ ca: upstream.ca, keepAlive: true, timeout: 30_000 });
    const handle = this.#handle.bind(this);
    this.#tls = http2
      ? createSecureServer({ ...certificate, allowHTTP1: http1, settings: { maxConcurrentStreams } }, handle).on(
          "session",
          (session) => {
            const connection = this.#connectionOf(session.socket);
            if (connection) connection.session = session;
          },
        )
      : createHttpsServer({ ...certificate, keepAliveTimeout: 0 }, handle);
    this.ready = this.#listen();
  }

  client(options: Partial<Parameters<typeof createClient>[0]> = {}): Client {
    const client = createClient({ server: this.server, tls: { ca: this.ca }, token: () => this.token, ...options });
    this.#clients.push(client);
    return client;
  }

  find(match: Match): Recorded[] {
    return this.requests.filter((request) => matches(match, request));
  }

  /** Every request but GETs, Leases included. */
  writes(): Recorded[] {
    return this.find(({ method }) => method !== "GET");
  }

  forget(): void {
    this.requests.length = 0;
  }

  refuse(match: Match, answer: number | Answer, options?: RuleOptions): Rule {
    return this.#add(
      match,
      { type: "refuse", answer: typeof answer === "number" ? { status: answer } : answer },
      options,
    );
  }

  delay(match: Match, ms: number, options?: RuleOptions): Rule {
    return this.#add(match, { type: "delay", ms }, options);
  }

  hold(match: Match, options?: RuleOptions): Rule {
    return this.#add(match, { type: "hold" }, options);
  }

  cut(match: Match, options?: RuleOptions): Rule {
    return this.#add(match, { type: "cut" }, options);
  }

  reset(match: Match, code: number, options?: RuleOptions): Rule {
    return this.#add(match, { type: "reset", code }, options);
  }

  releaseAll(): void {
    for (const rule of this.#rules.splice(0)) rule.release();
  }

  watches(match: Match = {}): WatchStream[] {
    return [...this.#watches].filter(({ request }) => matches(match, request));
  }

  async watch(match: Match = {}): Promise<WatchStream> {
    let stop = (): void => {};
    return new Promise<WatchStream>((resolve) => {
      stop = this.onWatch(match, resolve);
    }).finally(stop);
  }

  onWatch(match: Match, act: (watch: WatchStream) => void): () => void {
    const listener = (watch: WatchStream): void => {
      if (matches(match, watch.request)) act(watch);
    };
    this.#watches.forEach(listener);
    this.#watchListeners.add(listener);
    return () => this.#watchListeners.delete(listener);
  }

  blackhole({ later = false } = {}): () => void {
    this.#swallowing = later;
    for (const connection of this.connections) connection.blackhole();
    return () => {
      this.#swallowing = false;
      for (const connection of this.connections) connection.restore();
    };
  }

  cutConnections(): void {
    for (const connection of this.connections) connection.cut();
  }

  goaway(options?: Parameters<Connection["goaway"]>[0]): void {
    for (const connection of this.connections) connection.goaway(options);
  }

  /** What is still held is never forwarded. */
  async close(): Promise<void> {
    await Promise.allSettled(this.#clients.map(async (client) => client.close()));
    this.#tcp.close();
    this.#tls.close();
    this.cutConnections();
    this.#agent.destroy();
    rmSync(this.#folder, { recursive: true, force: true });
  }

  #add(match: Match, action: Action, options: RuleOptions | undefined): Rule {
    const rule = new Rule(match, action, options);
    this.#rules.push(rule);
    return rule;
  }

  async #listen(): Promise<void> {
    const { host = "127.0.0.1", prefix = "" } = this.#options;
    await once(this.#tls.listen(0, "127.0.0.1"), "listening");
    await once(this.#tcp.listen(0, host), "listening");
    this.server = `https://${host === "::1" ? "[::1]" : host}:${portOf(this.#tcp)}${prefix}`;
    await writeKubeconfig(this.kubeconfig, this);
  }

  #accept(socket: Socket): void {
    const connection = new Connection(++this.#lastConnection, socket, portOf(this.#tls));
    if (this.#swallowing) connection.blackhole();
    this.connections.push(connection);
    if (this.#options.record !== false) return;
    socket.on("close", () => {
      connection.restore();
      this.connections.splice(this.connections.indexOf(connection), 1);
    });
  }

  #connectionOf({ remotePort }: Socket): Connection | undefined {
    return this.connections.findLast(({ innerPort }) => innerPort === remotePort);
  }

  async #handle(
    incoming: IncomingMessage | Http2ServerRequest,
    response: ServerResponse | Http2ServerResponse,
  ): Promise<void> {
    const { prefix = "", record = true } = this.#options;
    const { method = "", url: full = "", headers } = incoming;
    const connection = this.#connectionOf(incoming.socket);
    let request: Recorded | undefined;
    let watch: WatchStream | undefined;
    let closed = false;
    response.on("error", () => {});
    response.on("close", () => {
      closed = true;
      if (request) request.closed = true;
      if (watch) this.#watches.delete(watch);
    });
    const body = await text(incoming).catch(() => undefined);
    if (!connection || body === undefined) return;
    const inside = full.startsWith(`${prefix}/`);
    const path = inside ? full.slice(prefix.length) : full;
    const url = new URL(`https://proxy.test${path}`);
    request = {
      ...targetOf(method, url, headers["content-type"]),
      ...{ method, path, query: Object.fromEntries(url.searchParams), headers, body, at: performance.now() },
      ...{ connection: connection.id, status: undefined, serverStatus: undefined, closed },
      protocol: incoming.httpVersionMajor === 2 ? "h2" : "http/1.1",
    };
    if (record) this.requests.push(request);
    const exchange = new Exchange(request, response, connection);
    if (!inside) return exchange.answer({ status: 404, body: "outside the proxy's prefix" });
    watch = await exchange.run(this.#upstream, this.#agent, this.#rules);
    if (!watch) return;
    this.#watches.add(watch);
    for (const listener of this.#watchListeners) listener(watch);
  }
}
