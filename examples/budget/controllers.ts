import { createController, kinds } from "kubezod";
import { deploymentFor, statusFor } from "../memcached/deployment.js";
import { Memcached } from "../memcached/resource.js";

// Any scenario is trusted, because fault-policy.yaml limits who can set one.
const faults = { annotation: "cache.example.com/faults", member: "acme.fault", trust: () => true };

export const memcachedController = createController({
  name: "memcached-controller",
  resource: Memcached,
  owns: [kinds.Deployment],
  faults,
  timeout: "1m",
  // The policy asks this of whoever sets the annotation, and applying a Deployment carries it on.
  rbac: [{ apiGroups: ["apps"], resources: ["deployments"], verbs: ["inject-faults"] }],

  async reconcile(memcached, ctx) {
    const deployment = await ctx.apply(kinds.Deployment, deploymentFor(memcached));
    return { status: statusFor(memcached, deployment) };
  },
});

export const budgetController = createController({
  name: "budget-controller",
  resource: kinds.Deployment,
  labels: { app: "memcached" },
  owns: [kinds.PodDisruptionBudget],
  faults,
  timeout: "1m",

  async reconcile({ metadata, spec }, ctx) {
    if (!metadata.ownerReferences?.some(({ kind, controller }) => controller && kind === Memcached.kind)) return;
    await ctx.apply(kinds.PodDisruptionBudget, {
      metadata: { name: metadata.name },
      spec: { maxUnavailable: 1, selector: spec?.selector },
    });
  },
});
