import { type kinds, type ObjectOf, setCondition } from "kubezod";
import type { Memcached } from "./resource.js";

/** The Deployment that a Memcached should have. */
export function deploymentFor({ metadata, spec }: ObjectOf<typeof Memcached>) {
  const labels = { app: "memcached", memcached: metadata.name };
  const container = {
    name: "memcached",
    image: spec.image,
    ports: [{ name: "memcached", containerPort: 11211 }],
    securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: ["ALL"] } },
  };
  const securityContext = { runAsNonRoot: true, runAsUser: 11211, seccompProfile: { type: "RuntimeDefault" } };
  return {
    metadata: { name: metadata.name, labels },
    spec: {
      replicas: spec.size,
      selector: { matchLabels: labels },
      template: { metadata: { labels }, spec: { containers: [container], securityContext } },
    },
  };
}

/** What a Memcached reports of its Deployment. */
export function statusFor(memcached: ObjectOf<typeof Memcached>, deployment: ObjectOf<typeof kinds.Deployment>) {
  const available = deployment.status?.conditions?.find(({ type }) => type === "Available");
  return {
    readyReplicas: deployment.status?.readyReplicas ?? 0,
    conditions: setCondition(memcached.status?.conditions, {
      type: "Available",
      status: available?.status === "True" || available?.status === "False" ? available.status : "Unknown",
      reason: available?.reason ?? "Deploying",
      message: available?.message,
      observedGeneration: memcached.metadata.generation,
    }),
  };
}
