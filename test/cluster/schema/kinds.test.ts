import { expect, test } from "vitest";
import { kinds } from "../../../schema/kinds.js";
import { call } from "../../../src/testing/cluster/endpoint.js";
import { minorVersion, sharedCluster } from "../../support/cluster.js";

interface Served {
  name: string;
  kind: string;
  namespaced: boolean;
}

const STABLE_SINCE = {
  ...{ IPAddress: 33, ServiceCIDR: 33, VolumeAttributesClass: 34 },
  ...{ DeviceClass: 34, ResourceClaim: 34, ResourceClaimTemplate: 34, ResourceSlice: 34 },
};

test("kinds holds every stable built-in kind that the server has, and no other", async () => {
  const cluster = await sharedCluster();
  const get = async <T>(path: string): Promise<T> => JSON.parse(await call(cluster, path));
  const { groups } = await get<{ groups: { name: string; preferredVersion: { groupVersion: string } }[] }>("/apis");
  // The server marks the APIServices of its own groups, which tells them from other tests' CRDs.
  const { items } = await get<{ items: { spec: { group?: string } }[] }>(
    "/apis/apiregistration.k8s.io/v1/apiservices?labelSelector=kube-aggregator.kubernetes.io/automanaged%3Donstart",
  );
  const builtIn = new Set(["apiregistration.k8s.io", ...items.map(({ spec }) => spec.group)]);
  const versions = groups.filter(({ name }) => builtIn.has(name)).map((group) => group.preferredVersion.groupVersion);

  const served: string[] = [];
  for (const apiVersion of ["v1", ...versions.filter((version) => /\/v\d+$/.test(version))]) {
    const { resources } = await get<{ resources: Served[] }>(apiVersion === "v1" ? "/api/v1" : `/apis/${apiVersion}`);
    for (const { name, kind, namespaced } of resources.filter(({ name }) => !name.includes("/"))) {
      served.push(`${apiVersion} ${kind} ${name} ${namespaced ? "Namespaced" : "Cluster"}`);
    }
  }

  const minor = await minorVersion();
  const ours = Object.values(kinds)
    .filter(({ kind }) => (STABLE_SINCE[kind] ?? 0) <= minor)
    .map(({ apiVersion, kind, plural, scope }) => `${apiVersion} ${kind} ${plural} ${scope}`);
  expect(ours.sort()).toEqual(served.sort());
  expect(Object.entries(kinds).filter(([name, { kind }]) => name !== kind)).toEqual([
    ["EventsV1Event", kinds.EventsV1Event],
  ]);
  expect(kinds.Event.apiVersion).toBe("v1");
});
