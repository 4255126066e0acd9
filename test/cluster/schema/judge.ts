// Asks the real server for verdicts. It speaks HTTP itself, to see warnings and to send what the typed client would not.
import { Agent, request } from "node:https";
import { vi } from "vitest";
import type { CustomResourceDefinition } from "../../../schema/crd.js";
import { sharedCluster } from "../../support/cluster.js";

export interface Answer {
  ok: boolean;
  code: number;
  body: { message?: string; spec?: unknown; status?: unknown; metadata?: Record<string, unknown> };
  warning: string | undefined;
}

const CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
const agent = new Agent({ keepAlive: true, maxSockets: 32 });

/** Asks again while the server is busy, or is replacing the handler of a CRD that has just been established. */
export function send(method: string, path: string, body?: object, accept = "application/json"): Promise<Answer> {
  const attempt = async () => {
    const answer = await sendOnce(method, path, body, accept);
    return answer.code === 429 || answer.code === 503 ? false : answer;
  };
  return vi.waitUntil(attempt, { timeout: 100_000, interval: 100 });
}

async function sendOnce(method: string, path: string, body: object | undefined, accept: string): Promise<Answer> {
  const { server, ca, token } = await sharedCluster();
  const type = method === "PATCH" ? "application/merge-patch+json" : "application/json";
  const headers = { authorization: `Bearer ${token}`, "content-type": type, accept };
  return new Promise((resolve, reject) => {
    const outgoing = request(`${server}${path}`, { method, headers, ca, agent }, async (response) => {
      const text = Buffer.concat(await response.toArray()).toString();
      const code = response.statusCode ?? 0;
      const parsed = text.startsWith("{") ? JSON.parse(text) : { message: text };
      resolve({ ok: code < 300, code, body: parsed, warning: response.headers.warning });
    });
    outgoing.on("error", reject).end(body && JSON.stringify(body));
  });
}

/** Why the server refuses the CRD, or what it warns of. */
export async function objectionTo(crd: object, dryRun = true): Promise<string | undefined> {
  const answer = await send("POST", `${CRDS}?fieldValidation=Strict${dryRun ? "&dryRun=All" : ""}`, crd);
  return answer.ok ? answer.warning : answer.body.message;
}

/** Throws unless the server takes the CRD without a warning. */
export async function install(crd: CustomResourceDefinition): Promise<void> {
  const objection = await objectionTo(crd, false);
  if (objection) throw new Error(`The server objects to ${crd.metadata.name}: ${objection}`);
  await vi.waitUntil(async () => (await send("GET", pathOf(crd))).ok, { timeout: 100_000, interval: 100 });
}

export async function uninstall(crd: CustomResourceDefinition): Promise<void> {
  await send("DELETE", `${CRDS}/${crd.metadata.name}`);
}

export function pathOf({ spec }: CustomResourceDefinition): string {
  return `/apis/${spec.group}/${spec.versions[0].name}/${spec.names.plural}`;
}

/** Creates an object of a cluster-scoped kind; without a name, as a dry run. */
export async function create(crd: CustomResourceDefinition, fields: object, name?: string): Promise<Answer> {
  const { group, versions, names } = crd.spec;
  const object = {
    apiVersion: `${group}/${versions[0].name}`,
    kind: names.kind,
    metadata: { name: name ?? "trial" },
    ...fields,
  };
  const answer = await send("POST", `${pathOf(crd)}?fieldValidation=Ignore${name ? "" : "&dryRun=All"}`, object);
  if (!answer.ok && answer.code !== 422 && answer.code !== 400)
    throw new Error(`No verdict: ${answer.code} ${answer.body.message}`);
  return answer;
}
