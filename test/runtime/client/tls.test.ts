import { inspect } from "node:util";
import { expect, onTestFinished, test, vi } from "vitest";
import { createClient } from "../../../runtime/client/client.js";
import { isTransient } from "../../../runtime/client/transient.js";
import { echo, echoServer, errorOf, issue } from "./loopback.js";

test("trusts a CA in a bundle, or an intermediate alone, and nobody else", async () => {
  const [root, stranger] = [issue("root"), issue("stranger")];
  const intermediate = issue("intermediate", { by: root });
  const leaf = issue("server", { by: intermediate, names: "IP:127.0.0.1" });
  const { url: server } = await echoServer({ tls: { cert: leaf.cert + intermediate.cert, key: leaf.key } });
  expect((await echo(createClient({ server, tls: { ca: stranger.cert + root.cert } }))).version).toBe("2.0");
  expect((await echo(createClient({ server, tls: { ca: Buffer.from(intermediate.cert) } }))).version).toBe("2.0");
  const error = await errorOf(echo(createClient({ server, tls: { ca: stranger.cert } })));
  expect(error.message).toMatch(/certificate/);
  expect(isTransient(error)).toBe(false);
});

test("checks the certificate against an IPv6 address, or against the given server name", async () => {
  const ca = issue("ca");
  const v6 = await echoServer({ tls: issue("server", { by: ca, names: "IP:::1" }), host: "::1" });
  const seen = await echo(createClient({ server: v6.url, tls: { ca: ca.cert } }));
  expect(seen.headers[":authority"]).toBe(`[::1]:${v6.port}`);

  const { url: server } = await echoServer({ tls: issue("server", { by: ca, names: "DNS:api.test,IP:10.0.0.1" }) });
  await expect(echo(createClient({ server, tls: { ca: ca.cert } }))).rejects.toThrow(/does not match/);
  for (const servername of ["api.test", "10.0.0.1"]) {
    expect((await echo(createClient({ server, tls: { ca: ca.cert, servername } }))).url).toBe("/echo");
  }
  await expect(echo(createClient({ server, tls: { ca: ca.cert, servername: "b.test" } }))).rejects.toThrow(/not match/);
});

test("presents a client certificate, and never quotes a key that does not fit", async () => {
  const ca = issue("ca");
  const { url: server } = await echoServer({ tls: issue("server", { by: ca, names: "IP:127.0.0.1" }) });
  const { cert, key } = issue("alice", { by: ca, names: "DNS:alice" });
  expect((await echo(createClient({ server, tls: { ca: ca.cert, cert, key } }))).peer).toBe("alice");
  const error = await errorOf(echo(createClient({ server, tls: { ca: ca.cert, cert, key: ca.key } })));
  expect(error.message).toContain("belong together");
  expect(inspect(error)).not.toContain(ca.key.split("\n")[1]);
});

test("keeps the URL's path, and takes no proxy from the environment", async () => {
  const [target, proxy] = [await echoServer(), await echoServer()];
  for (const name of ["HTTP_PROXY", "HTTPS_PROXY", "http_proxy"]) vi.stubEnv(name, proxy.url);
  onTestFinished(() => void vi.unstubAllEnvs());
  expect((await echo(createClient({ server: `${target.url}/k8s/clusters/c-1/` }))).url).toBe("/k8s/clusters/c-1/echo");
  expect(proxy.sockets).toEqual([]);
});

test.each([
  [{ server: "localhost:6443" }, /https: or http: URL/],
  [{ server: "https://me:hunter2@127.0.0.1" }, /cannot hold a user/],
  [{ server: "https://127.0.0.1", token: "hunter2" }, /must be a function/],
  [{ server: "https://127.0.0.1", tls: { ca: "/etc/ca.crt" } }, /tls.ca must be PEM/],
  [{ server: "https://127.0.0.1", tls: { key: "-----BEGIN hunter2" } }, /together/],
])("refuses %j at once, quoting no secret", (options, message) => {
  const create = () => createClient(options as never);
  expect(create).toThrow(message);
  expect(create).not.toThrow(/hunter2/);
});
