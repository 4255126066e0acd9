import type { ServerHttp2Session } from "node:http2";
import { connect, type Socket } from "node:net";

/** One client's TCP connection, relayed byte by byte to the proxy's TLS server so that it can fail below TLS. */
export class Connection {
  readonly id: number;
  /** Set once the client has chosen HTTP/2. */
  session: ServerHttp2Session | undefined;
  readonly #outer: Socket;
  readonly #inner: Socket;
  /** What happened while it was a black hole, to be played back by `restore`. */
  #withheld: (() => void)[] | undefined;

  constructor(id: number, outer: Socket, tlsPort: number) {
    this.id = id;
    this.#outer = outer;
    this.#inner = connect({ port: tlsPort, host: "127.0.0.1", noDelay: true });
    this.#relay(outer, this.#inner);
    this.#relay(this.#inner, outer);
  }

  get open(): boolean {
    return !this.#outer.destroyed;
  }

  /** The port that the TLS server sees it come from. */
  get innerPort(): number | undefined {
    return this.#inner.localPort;
  }

  /** Passes no byte either way, and no close, until `restore`. */
  blackhole(): void {
    this.#withheld ??= [];
  }

  restore(): void {
    const withheld = this.#withheld ?? [];
    this.#withheld = undefined;
    for (const step of withheld) step();
  }

  /** A TCP reset. */
  cut(): void {
    if (this.open) this.#outer.resetAndDestroy();
    this.#inner.destroy();
  }

  /** A graceful GOAWAY: streams in flight go on. With `lastStreamId`, it says that later ones were not processed. */
  goaway({ code = 0, lastStreamId }: { code?: number; lastStreamId?: number } = {}): void {
    if (this.session && !this.session.destroyed) this.session.goaway(code, lastStreamId);
  }

  #relay(from: Socket, to: Socket): void {
    const pass = (step: () => void): void => {
      if (this.#withheld) this.#withheld.push(step);
      else step();
    };
    from.on("data", (chunk: Buffer) => pass(() => to.writable && to.write(chunk)));
    from.on("close", () => pass(() => to.destroySoon()));
    from.on("error", () => {});
  }
}
