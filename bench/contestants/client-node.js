import * as k8s from "@kubernetes/client-node";
import { root } from "./account.js";
import { deploymentOf, isCurrent, newStatus } from "./deployment.js";
import { keyOf, ownerKeyOf, workQueue } from "./queue.js";

const config = new k8s.KubeConfig();
config.loadFromCluster(root);
const apps = config.makeApiClient(k8s.AppsV1Api);
const custom = config.makeApiClient(k8s.CustomObjectsApi);
const type = { group: "bench.example.com", version: "v1", plural: "widgets" };
const mergePatch = k8s.setHeaderOptions("Content-Type", k8s.PatchStrategy.MergePatch);

const widgets = k8s.makeInformer(config, "/apis/bench.example.com/v1/widgets", () =>
  custom.listCustomObjectForAllNamespaces(type),
);
const deployments = k8s.makeInformer(config, "/apis/apps/v1/deployments", () => apps.listDeploymentForAllNamespaces());

let synced;
const enqueue = workQueue(async (key) => {
  await synced;
  const [namespace, name] = key.split("/");
  const widget = widgets.get(name, namespace);
  if (!widget) return;
  let deployment = deployments.get(name, namespace);
  if (!deployment) {
    deployment = await apps.createNamespacedDeployment({ namespace, body: deploymentOf(widget) });
  } else if (!isCurrent(deployment, widget)) {
    deployment = await apps.patchNamespacedDeployment({ namespace, name, body: deploymentOf(widget) }, mergePatch);
  }
  const status = newStatus(widget, deployment);
  if (status)
    await custom.patchNamespacedCustomObjectStatus({ ...type, namespace, name, body: { status } }, mergePatch);
});

widgets.on("change", (widget) => enqueue(keyOf(widget)));
deployments.on("change", (deployment) => {
  const key = ownerKeyOf(deployment);
  if (key) enqueue(key);
});
for (const informer of [widgets, deployments]) {
  informer.on("error", (error) => {
    console.error(error);
    setTimeout(() => informer.start(), 1000);
  });
}

process.on("SIGTERM", () => process.exit(0));
synced = Promise.all([widgets.start(), deployments.start()]);
await synced;
console.log("operator ready");
