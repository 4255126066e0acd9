import framework from "@dot-i/k8s-operator";
import k8s from "@kubernetes/client-node";
import { root } from "../account.js";
import { deploymentOf, isCurrent, newStatus } from "../deployment.js";
import { keyOf, ownerKeyOf, workQueue } from "../queue.js";

const { default: Operator, ResourceEventType } = framework;

/** The framework has no cache and handles one event at a time, so maps and a work queue are added to it. */
class WidgetOperator extends Operator {
  #widgets = new Map();
  #deployments = new Map();
  #apps;

  async init() {
    if (root) {
      this.kubeConfig.loadFromCluster(root);
      this.k8sApi = this.kubeConfig.makeApiClient(k8s.CoreV1Api);
    }
    this.#apps = this.kubeConfig.makeApiClient(k8s.AppsV1Api);
    const enqueue = workQueue((key) => this.#reconcile(key));
    const keep = (events, targetOf) => async (event) => {
      if (event.type === ResourceEventType.Deleted) events.delete(keyOf(event.object));
      else events.set(keyOf(event.object), event);
      const key = targetOf(event.object);
      if (key) enqueue(key);
    };
    await this.watchResource("apps", "v1", "deployments", keep(this.#deployments, ownerKeyOf));
    await this.watchResource("bench.example.com", "v1", "widgets", keep(this.#widgets, keyOf));
  }

  async #reconcile(key) {
    if (!this.#widgets.has(key)) return;
    const { meta, object: widget } = this.#widgets.get(key);
    let deployment = this.#deployments.get(key)?.object;
    // Nothing says when a watch has caught up, so a Widget that has been handled before may have an unseen Deployment.
    if (!deployment && widget.status) deployment = await this.#read(meta);
    if (!deployment) {
      deployment = (await this.#apps.createNamespacedDeployment(meta.namespace, deploymentOf(widget))).body;
    } else if (!isCurrent(deployment, widget)) {
      const unset = Array(5).fill(undefined);
      const options = { headers: { "Content-Type": k8s.PatchUtils.PATCH_FORMAT_JSON_MERGE_PATCH } };
      const body = deploymentOf(widget);
      deployment = (await this.#apps.patchNamespacedDeployment(meta.name, meta.namespace, body, ...unset, options))
        .body;
    }
    const status = newStatus(widget, deployment);
    if (status && !(await this.patchResourceStatus(meta, status))) throw new Error("the status was refused");
  }

  async #read({ name, namespace }) {
    try {
      return (await this.#apps.readNamespacedDeployment(name, namespace)).body;
    } catch (error) {
      if (error.statusCode !== 404) throw error;
    }
  }
}

const operator = new WidgetOperator({ debug() {}, info() {}, warn: console.error, error: console.error });
process.on("SIGTERM", () => process.exit(0));
await operator.start();
console.log("operator ready");
