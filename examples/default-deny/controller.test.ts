import { kinds, toYaml } from "kubezod";
import { reconcileOnce } from "kubezod/testing";
import { expect, test } from "vitest";
import { controller } from "./index.js";

test("a namespace gets the policy that was reviewed", async () => {
  const { applied } = await reconcileOnce(controller, { metadata: { name: "shop", uid: "1" } });

  await expect(toYaml(...applied(kinds.NetworkPolicy))).toMatchFileSnapshot("./policy.golden.yaml");
});
