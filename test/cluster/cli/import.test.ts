import { expect, test } from "vitest";
import { kubezod } from "../../src/cli/command-line.js";
import { crdWithRoot } from "../../src/cli/sample-crd.js";
import { sharedCluster } from "../../support/cluster.js";

test("imports the same module from the cluster as from the file, and names a CRD that is not there", async () => {
  const cluster = await sharedCluster();
  const root = { properties: { spec: { type: "object", properties: { size: { type: "integer" } } } } } as const;
  const crd = crdWithRoot(root, {}, { group: "import.cli.example.com" });
  await cluster.install(crd);
  const fromCluster = (name: string) => kubezod(["import", "--cluster", name, "--kubeconfig", cluster.kubeconfig]);

  const { stdout } = await kubezod(["import", "-"], { stdin: JSON.stringify(crd) });
  expect(stdout).toContain("size: z.int().optional()");
  expect(await fromCluster("widgets.import.cli.example.com")).toEqual({ code: 0, stdout, stderr: "" });
  expect(await fromCluster("absent.import.cli.example.com")).toEqual({
    code: 2,
    stdout: "",
    stderr: expect.stringMatching(/^error: the cluster has no CRD named absent\.import\.cli\.example\.com\./),
  });
});
