import { crd, toYaml } from "kubezod";
import { expect, test } from "vitest";
import { Database } from "./index.js";

test("the CRD is the one that was reviewed", async () => {
  await expect(toYaml(crd(Database))).toMatchFileSnapshot("./database.crd.yaml");
});
