import http2, { type ClientHttp2Session, type ClientHttp2Stream } from "node:http2";
import { syncBuiltinESMExports } from "node:module";
import { now } from "../journal.js";
import { note } from "./note.js";

/**
 * Notes each write as it is handed to Node's HTTP/2, below all of the library, and each Lease write that succeeds.
 * Only here can a write that began too late be told from one that began in time and landed late. Each carries an
 * Audit-ID, so the server's audit log shows whether any went round the tap.
 */
export function tapWrites(identity: string): void {
  const connect = http2.connect;
  let writes = 0;
  const tap = (session: ClientHttp2Session): ClientHttp2Session => {
    const request = session.request.bind(session);
    session.request = (headers = {}, options = undefined) => {
      const [method, path = ""] = [headers[":method"], String(headers[":path"]).split("?")[0]];
      if (method === "GET") return request(headers, options);
      if (path.includes("/leases")) return tapLease(request(headers, options), identity);
      const id = `${identity}-${++writes}`;
      note({ type: "write", id, request: `${method} ${path}` });
      return request({ ...headers, "audit-id": id }, options);
    };
    return session;
  };
  http2.connect = new Proxy(connect, { apply: (target, self, args) => tap(Reflect.apply(target, self, args)) });
  syncBuiltinESMExports();
}

function tapLease(stream: ClientHttp2Stream, identity: string): ClientHttp2Stream {
  const sent = now();
  stream.end = new Proxy(stream.end, {
    apply(end, self, args) {
      if (typeof args[0] !== "string") return Reflect.apply(end, self, args);
      if (JSON.parse(args[0]).spec.holderIdentity !== identity) note({ type: "releasing" });
      else stream.once("response", (head) => Number(head[":status"]) < 300 && note({ type: "renewed", sent }));
      return Reflect.apply(end, self, args);
    },
  });
  return stream;
}
