import { isDeepStrictEqual } from "node:util";
import { type Client, kinds } from "../../../src/index.js";
import { childNames, NAMESPACE, Widget, type WidgetObject } from "../widget.js";
import type { Workload } from "../workload.js";

/** How the cluster differs from what the users asked for. */
export type Differences = Record<"status" | "children" | "undeleted" | "revived" | "orphans", string[]>;

export async function differencesOf(client: Client, workload: Workload): Promise<Differences> {
  const found: Differences = { status: [], children: [], undeleted: [], revived: [], orphans: [] };
  // An apply that brings an object back leaves it without a spec.
  const onInvalid = (): number => found.revived.push("a Widget that does not decode exists");
  const stored = byName(await client.list(Widget, { namespace: NAMESPACE, onInvalid }));
  const children = byName(await client.list(kinds.ConfigMap, { namespace: NAMESPACE }));

  for (const wanted of workload.widgets) {
    const { name, uid } = wanted.metadata;
    const widget = stored.get(name);
    if (widget?.metadata.uid === uid) stored.delete(name);
    if (widget?.metadata.uid !== uid || !isDeepStrictEqual(widget.status, statusFor(wanted))) {
      found.status.push(`${name} has ${JSON.stringify(widget?.status)}, not ${JSON.stringify(statusFor(wanted))}`);
    }
    for (const childName of childNames(wanted)) {
      const child = children.get(childName);
      const owned = child?.metadata.ownerReferences?.[0]?.uid === uid;
      if (owned) children.delete(childName);
      if (!owned) found.children.push(`${childName} is missing`);
      else if (child.data?.value !== String(wanted.spec.value)) found.children.push(`${childName} is out of date`);
    }
  }
  for (const [name, { metadata }] of stored) {
    if (workload.deleted.has(metadata.uid)) found.undeleted.push(`${name} still has its finalizer`);
    else found.revived.push(`${name} exists, and no user created it`);
  }
  for (const name of children.keys()) found.orphans.push(`${name} is wanted by no Widget`);
  return found;
}

function statusFor({ metadata: { generation }, spec: { birth, value } }: WidgetObject): WidgetObject["status"] {
  return { begun: generation, observedGeneration: generation, birth, value };
}

function byName<T extends { metadata: { name: string } }>(objects: T[]): Map<string, T> {
  return new Map(objects.map((object) => [object.metadata.name, object]));
}
