import { type Client, kinds, start } from "kubezod";
import { type Cluster, startCluster } from "kubezod/testing";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { clientAsGenerated } from "../test-cluster.js";
import { freePort, runScript } from "../test-process.js";
import * as example from "./index.js";

const { Memcached, controller } = example;
let cluster: Cluster;
let serviceAccount: Client;

beforeAll(async () => {
  cluster = await startCluster({ resources: [Memcached] });
  serviceAccount = await clientAsGenerated(cluster, example, { namespace: await cluster.namespace() });
});
afterAll(() => cluster?.stop());

async function startOperator(): Promise<void> {
  const operator = await start([controller], { client: serviceAccount, logLevel: "error" });
  onTestFinished(() => operator.stop());
}

test("a Memcached gets a Deployment, which is kept in shape and goes with it", async () => {
  await startOperator();
  const { client } = cluster;
  const ref = { namespace: await cluster.namespace(), name: "cache" };
  const replicas = async () => (await client.get(kinds.Deployment, ref))?.spec?.replicas;
  const labels = { "pod-security.kubernetes.io/enforce": "restricted" };
  await client.patch(kinds.Namespace, { name: ref.namespace }, { metadata: { labels } });

  await client.create(Memcached, { metadata: ref, spec: { size: 2 } });
  await expect.poll(() => client.list(kinds.Pod, { namespace: ref.namespace })).toHaveLength(2);
  await expect
    .poll(async () => (await client.get(Memcached, ref))?.status)
    .toMatchObject({ readyReplicas: 0, conditions: [{ type: "Available", reason: "MinimumReplicasUnavailable" }] });

  await client.patch(Memcached, ref, { spec: { size: 3 } });
  await expect.poll(replicas).toBe(3);

  await client.patch(kinds.Deployment, ref, { spec: { replicas: 1 } });
  await expect.poll(replicas).toBe(3);

  await client.delete(Memcached, ref);
  await expect.poll(replicas).toBeUndefined();
});

test("an apply that the server refuses shows in the condition, and is retried", async () => {
  const { client } = cluster;
  const ref = { namespace: await cluster.namespace(), name: "cache" };
  const reason = async () => (await client.get(Memcached, ref))?.status?.conditions?.[0];
  const none = { "count/deployments.apps": "0" };
  await client.create(kinds.ResourceQuota, { metadata: ref, spec: { hard: none } });
  await client.applyStatus(kinds.ResourceQuota, ref, { hard: none, used: none });
  await client.create(Memcached, { metadata: ref, spec: { size: 1 } });

  await startOperator();
  await expect
    .poll(reason)
    .toMatchObject({ reason: "ApplyFailed", message: expect.stringContaining("exceeded quota") });

  // The operator does not watch quotas, so only a retry can find this.
  const one = { "count/deployments.apps": "1" };
  await client.applyStatus(kinds.ResourceQuota, ref, { hard: one, used: none });
  await expect.poll(reason).toMatchObject({ reason: "MinimumReplicasUnavailable" });
});

test("main.ts serves Prometheus metrics, and exits with 0 on SIGTERM", async () => {
  const port = await freePort();
  const { exitCode, output, kill } = runScript(new URL("main.ts", import.meta.url), {
    env: {
      KUBECONFIG: cluster.kubeconfig,
      OTEL_EXPORTER_PROMETHEUS_HOST: "127.0.0.1",
      OTEL_EXPORTER_PROMETHEUS_PORT: `${port}`,
    },
  });
  const scrape = async () => (await fetch(`http://127.0.0.1:${port}/metrics`)).text();
  await cluster.client.create(Memcached, { metadata: { name: "measured" }, spec: { size: 1 } });

  await expect
    .poll(scrape, { timeout: 60_000 })
    .toMatch(/^kubezod_controller_reconcile_duration_count\{.*"memcached-controller".*"success".*\} [1-9]/m);
  expect(await scrape()).toMatch(/^http_client_request_duration_count\{/m);

  kill("SIGTERM");
  expect(await exitCode, output()).toBe(0);
});
