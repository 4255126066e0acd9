import type { TestProject } from "vitest/node";
import { type Server, startServer } from "../../src/testing/cluster/server.js";

declare module "vitest" {
  interface ProvidedContext {
    cluster: Omit<Server, "stop">;
  }
}

/** Starts the one cluster that the `cluster` project's files share. */
export default async function setup(project: TestProject): Promise<() => Promise<void>> {
  // As on OpenShift, so that the roles we generate are proved against the stricter rule.
  const running = await startServer({
    apiServerFlags: ["--enable-admission-plugins=OwnerReferencesPermissionEnforcement"],
  });
  const { server, ca, token, kubeconfig, folder } = running;
  project.provide("cluster", { server, ca, token, kubeconfig, folder });
  return () => running.stop();
}
