import { once } from "node:events";
import { connect as connectHttp2 } from "node:http2";
import { get } from "node:https";
import { describe, expect, it, onTestFinished } from "vitest";
import { connect } from "../../../runtime/client/connect.js";
import { kinds } from "../../../schema/index.js";
import { sharedCluster } from "../../support/cluster.js";
import { type ProxyOptions, startProxy } from "../../support/proxy.js";

async function setUp(options: ProxyOptions = {}) {
  const cluster = await sharedCluster();
  const namespace = await cluster.namespace();
  const proxy = await startProxy(cluster, options);
  onTestFinished(() => proxy.close());
  const client = proxy.client();
  return {
    proxy,
    namespace,
    create: (name: string) => client.create(kinds.ConfigMap, { metadata: { name, namespace } }),
    stored: async (name: string) => Boolean(await cluster.client.get(kinds.ConfigMap, { name, namespace })),
  };
}

describe.each([
  ["h2", { http1: false }],
  ["http/1.1", { http2: false }],
] as const)("the proxy over %s", (protocol, options) => {
  it("records what passes, under a prefix, for a client from its kubeconfig", async () => {
    const { proxy, namespace } = await setUp({ ...options, prefix: "/k8s/c-1" });
    const client = await connect({ kubeconfig: proxy.kubeconfig });
    onTestFinished(() => client.close());
    await client.apply(kinds.ConfigMap, { metadata: { name: "a", namespace }, data: { k: "é" } });
    const target = { verb: "apply", group: "", resource: "configmaps", subresource: undefined, name: "a", namespace };
    expect(proxy.requests).toMatchObject([{ ...target, protocol, status: 201, query: { fieldManager: "kubezod" } }]);
    expect(JSON.parse(proxy.requests[0]?.body ?? "").data).toEqual({ k: "é" });
  });

  it("refuses and cuts, before or after the server has done the work, as often as asked", async () => {
    const { proxy, create, stored } = await setUp(options);
    proxy.refuse({ verb: "create" }, 403, { times: 1 });
    await expect(create("a")).rejects.toMatchObject({ code: 403, reason: "Forbidden" });
    proxy.refuse({ verb: "create" }, 500, { times: 1, at: "response" });
    await expect(create("b")).rejects.toMatchObject({ code: 500 });
    const cut = proxy.cut({ verb: "create" });
    await expect(create("c")).rejects.toThrow();
    cut.release();
    proxy.cut({ verb: "create" }, { times: 1, at: "response" });
    await expect(create("d")).rejects.toThrow();
    proxy.reset({ verb: "create" }, 2, { times: 1 });
    await expect(create("e")).rejects.toThrow();
    await create("f");
    expect(await Promise.all([..."abcdef"].map(stored))).toEqual([false, true, false, true, false, true]);
  });

  it("holds a request until it is released", async () => {
    const { proxy, create, stored } = await setUp(options);
    const rule = proxy.hold({ verb: "create" });
    const created = create("a");
    await expect.poll(() => rule.hits).toHaveLength(1);
    expect(await stored("a")).toBe(false);
    rule.release();
    expect((await created).metadata.name).toBe("a");
  });

  it("passes nothing through a black hole until it is restored", async () => {
    const { proxy, create } = await setUp(options);
    await create("a");
    const restore = proxy.blackhole();
    const created = create("b");
    await proxy.client().get(kinds.Namespace, { name: "default" });
    expect(proxy.find({ verb: "create" })).toHaveLength(1);
    restore();
    expect((await created).metadata.name).toBe("b");
  });
});

it("holds, splits, injects into and ends a watch", async () => {
  const { proxy, namespace, create } = await setUp();
  const chunks: Buffer[] = [];
  const path = `/api/v1/namespaces/${namespace}/configmaps?watch=true&fieldSelector=metadata.name=a`;
  const headers = { authorization: `Bearer ${proxy.token}` };
  const [response] = await once(get(`${proxy.server}${path}`, { ca: proxy.ca, headers, agent: false }), "response");
  response.on("data", (chunk: Buffer) => chunks.push(chunk));
  const watch = await proxy.watch({ resource: "configmaps" });
  watch.hold();
  watch.split(7);
  await create("a");
  await expect.poll(() => watch.held).toContain("ADDED");
  watch.inject({ type: "FIRST" });
  watch.release();
  watch.end();
  await once(response, "end");
  const lines = Buffer.concat(chunks).toString().trim().split("\n");
  expect(lines.map((line) => JSON.parse(line).type)).toEqual(["FIRST", "ADDED"]);
  expect(Math.max(...chunks.map(({ length }) => length))).toBe(7);
  await expect.poll(() => proxy.watches()).toEqual([]);
});

it("announces its stream limit, and sends GOAWAY", async () => {
  const { proxy } = await setUp({ maxConcurrentStreams: 3 });
  const session = connectHttp2(proxy.server, { ca: proxy.ca });
  onTestFinished(() => session.destroy());
  expect(await once(session, "remoteSettings")).toMatchObject([{ maxConcurrentStreams: 3 }]);
  proxy.goaway();
  expect((await once(session, "goaway"))[0]).toBe(0);
});
