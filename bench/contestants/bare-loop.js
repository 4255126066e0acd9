// The server's own limit: kubezod's two watches and two applies an object, with no cache, queue, schema or Lease.
import { connect } from "node:http2";
import { json } from "node:stream/consumers";
import { readAccount } from "./account.js";
import { deploymentOf } from "./deployment.js";

const { server, ca, token } = readAccount();
const session = connect(server, { ca, settings: { initialWindowSize: 2 ** 24 } });
session.on("connect", () => session.setLocalWindowSize(2 ** 26));
const common = { authorization: `Bearer ${token}`, accept: "application/json" };

function request(headers, body) {
  const stream = session.request({ ...common, ...headers });
  stream.on("response", ({ ":status": status }) => {
    if (status >= 300) throw new Error(`${headers[":path"]} was answered with ${status}.`);
  });
  return body ? stream.end(JSON.stringify(body)) : stream;
}

async function listAndWatch(path) {
  const { items, metadata } = await json(request({ ":path": path }));
  request({
    ":path": `${path}?watch=true&allowWatchBookmarks=true&resourceVersion=${metadata.resourceVersion}`,
  }).resume();
  return items;
}

function apply(path, body) {
  const headers = {
    ":method": "PATCH",
    ":path": `${path}?fieldManager=widget-controller&force=true&fieldValidation=Strict`,
    "content-type": "application/apply-patch+yaml",
  };
  return new Promise((resolve) => request(headers, body).on("end", resolve).resume());
}

process.on("SIGTERM", () => process.exit(0));
const [widgets] = await Promise.all(
  ["/apis/bench.example.com/v1/widgets", "/apis/apps/v1/deployments"].map(listAndWatch),
);
console.log("operator ready");

const remaining = widgets.values();
const work = async () => {
  for (const widget of remaining) {
    const { apiVersion, kind } = widget;
    const { name, namespace, uid, resourceVersion, generation } = widget.metadata;
    await apply(`/apis/apps/v1/namespaces/${namespace}/deployments/${name}`, deploymentOf(widget));
    await apply(`/apis/${apiVersion}/namespaces/${namespace}/widgets/${name}/status`, {
      apiVersion,
      kind,
      metadata: { name, namespace, uid, resourceVersion },
      status: { observedGeneration: generation, readyReplicas: 0 },
    });
  }
};
await Promise.all(Array.from({ length: Number(process.env.BENCH_WORKERS) }, work));
