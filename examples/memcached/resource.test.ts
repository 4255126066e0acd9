import { crd, toYaml } from "kubezod";
import { expect, test } from "vitest";
import { Memcached } from "./index.js";

test("the CRD is the one that was reviewed", async () => {
  await expect(toYaml(crd(Memcached))).toMatchFileSnapshot("./memcached.crd.yaml");
});
