import { kinds } from "kubezod";
import { reconcileOnce } from "kubezod/testing";
import { expect, test } from "vitest";
import { controller } from "./index.js";

const memcached = { metadata: { name: "cache" }, spec: { size: 2 } };

test("a new Memcached gets a Deployment of its size, with the default image", async () => {
  const { applied, status } = await reconcileOnce(controller, memcached);

  expect(applied(kinds.Deployment)).toMatchObject([
    { spec: { replicas: 2, template: { spec: { containers: [{ image: "memcached:1.6.26-alpine3.19" }] } } } },
  ]);
  expect(status).toMatchObject({ readyReplicas: 0, conditions: [{ type: "Available", status: "Unknown" }] });
});

test("the status follows the Deployment's", async () => {
  const available = { type: "Available", status: "True", reason: "MinimumReplicasAvailable", message: "It is up." };
  const deployment = {
    kind: "Deployment",
    metadata: { name: "cache" },
    status: { readyReplicas: 2, conditions: [available] },
  };

  const { status } = await reconcileOnce(controller, memcached, { objects: [deployment] });

  expect(status).toMatchObject({ readyReplicas: 2, conditions: [available] });
});
