import { createController, kinds, setCondition } from "kubezod";
import { deploymentFor, statusFor } from "./deployment.js";
import { Memcached } from "./resource.js";

export const controller = createController({
  name: "memcached-controller",
  resource: Memcached,
  owns: [kinds.Deployment],

  async reconcile(memcached, ctx) {
    const deployment = await ctx.apply(kinds.Deployment, deploymentFor(memcached));
    return { status: statusFor(memcached, deployment) };
  },

  // A pass that throws is retried with backoff. This shows why on the object meanwhile.
  onError: (error, { metadata, status }) => ({
    conditions: setCondition(status?.conditions, {
      type: "Available",
      status: "False",
      reason: "ApplyFailed",
      message: error.message,
      observedGeneration: metadata.generation,
    }),
  }),
});
