import { crd, kinds, toYaml } from "kubezod";
import { reconcileOnce } from "kubezod/testing";
import { expect, test } from "vitest";
import { budgetController, Memcached, memcachedController } from "./index.js";

test("the CRD is the Memcached example's", async () => {
  await expect(toYaml(crd(Memcached))).toMatchFileSnapshot("../memcached/memcached.crd.yaml");
});

test("a Memcached's Deployment gets a budget for its pods", async () => {
  const first = await reconcileOnce(memcachedController, { metadata: { name: "cache" }, spec: { size: 3 } });
  const [deployment] = first.applied(kinds.Deployment);
  expect.assert(deployment);

  const second = await reconcileOnce(budgetController, deployment);

  expect(second.applied(kinds.PodDisruptionBudget)).toMatchObject([
    { spec: { maxUnavailable: 1, selector: { matchLabels: { app: "memcached", memcached: "cache" } } } },
  ]);
});

test("a Deployment that only has the label gets none", async () => {
  const { applied, error } = await reconcileOnce(budgetController, {
    metadata: { name: "theirs", labels: { app: "memcached" } },
  });

  expect(error).toBeUndefined();
  expect(applied(kinds.PodDisruptionBudget)).toEqual([]);
});
