import { createController, kinds } from "kubezod";

export const controller = createController({
  name: "default-deny",
  resource: kinds.Namespace,
  // Every pod needs the cluster's DNS, which runs there.
  labels: "kubernetes.io/metadata.name!=kube-system",
  owns: [kinds.NetworkPolicy],

  async reconcile(namespace, ctx) {
    await ctx.apply(kinds.NetworkPolicy, {
      metadata: { name: "default-deny", namespace: namespace.metadata.name },
      spec: { podSelector: {}, policyTypes: ["Ingress"] },
    });
  },
});
