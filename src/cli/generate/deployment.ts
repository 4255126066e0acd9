import { type Identity, labelsOf, type Manifest } from "./roles.js";

/** A leader and a standby, within the `restricted` Pod Security profile, probed where `run` listens in a pod. */
export function deploymentOf(identity: Identity, image: string): Manifest & { spec: object } {
  // The component keeps the selector off the pods of a workload that has the operator's name.
  const labels = { ...labelsOf(identity), "app.kubernetes.io/component": "operator" };
  const container = {
    name: "operator",
    image,
    ports: [{ name: "probes", containerPort: 8081 }],
    // Generous, since a restart hands the Lease over and lists everything again.
    livenessProbe: {
      httpGet: { path: "/healthz", port: 8081 },
      initialDelaySeconds: 15,
      periodSeconds: 20,
      timeoutSeconds: 5,
    },
    readinessProbe: { httpGet: { path: "/readyz", port: 8081 }, periodSeconds: 5, timeoutSeconds: 5 },
    // No limit, since the caches grow with the cluster.
    resources: { requests: { cpu: "50m", memory: "128Mi" } },
    securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: ["ALL"] }, readOnlyRootFilesystem: true },
    volumeMounts: [{ name: "tmp", mountPath: "/tmp" }],
  };
  const pod = {
    serviceAccountName: identity.name,
    // No runAsUser: the image gives it, and OpenShift refuses any but its own.
    securityContext: { runAsNonRoot: true, seccompProfile: { type: "RuntimeDefault" } },
    terminationGracePeriodSeconds: 30,
    topologySpreadConstraints: [
      {
        maxSkew: 1,
        topologyKey: "kubernetes.io/hostname",
        whenUnsatisfiable: "ScheduleAnyway",
        labelSelector: { matchLabels: labels },
      },
    ],
    containers: [container],
    volumes: [{ name: "tmp", emptyDir: {} }],
  };
  const metadata = { ...identity, labels };
  return {
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata,
    spec: { replicas: 2, selector: { matchLabels: labels }, template: { metadata: { labels }, spec: pod } },
  };
}
