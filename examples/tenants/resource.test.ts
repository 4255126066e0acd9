import { crd, toYaml } from "kubezod";
import { expect, test } from "vitest";
import { Tenant } from "./resource.js";

test("the CRD is the one that was reviewed", async () => {
  await expect(toYaml(crd(Tenant))).toMatchFileSnapshot("./tenant.crd.yaml");
});
