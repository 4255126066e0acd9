/** The Deployment that a Widget asks for. */
export function deploymentOf({ metadata: { name, namespace, uid }, spec }) {
  const labels = { app: "widget", widget: name };
  const owner = { apiVersion: "bench.example.com/v1", kind: "Widget", name, uid };
  return {
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata: { name, namespace, ownerReferences: [{ ...owner, controller: true, blockOwnerDeletion: true }] },
    spec: {
      replicas: spec.replicas,
      selector: { matchLabels: labels },
      template: { metadata: { labels }, spec: { containers: [{ name: "main", image: spec.image }] } },
    },
  };
}

/** Whether a live Deployment has what its Widget asks for. */
export function isCurrent({ spec }, widget) {
  return spec.replicas === widget.spec.replicas && spec.template.spec.containers[0].image === widget.spec.image;
}

/** The status that a Widget should have, or nothing when it has it. */
export function newStatus({ metadata, status }, deployment) {
  const readyReplicas = deployment.status?.readyReplicas ?? 0;
  if (status?.observedGeneration === metadata.generation && status.readyReplicas === readyReplicas) return undefined;
  return { observedGeneration: metadata.generation, readyReplicas };
}
