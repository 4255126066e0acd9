import type { KubeObject, WireObject } from "../../../schema/object.js";
import { refOf } from "../../cache/entry.js";
import { fieldManagers } from "../definition/plan.js";
import { hasCode } from "../has-code.js";
import type { Pass } from "./pass.js";

const ATTEMPTS = 5;

export function hasFinalizer({ metadata }: KubeObject, name: string): boolean {
  return metadata.finalizers?.includes(name) ?? false;
}

/** Resolves to the object with the finalizer, or to undefined when it is gone or on its way out. */
export async function addFinalizer(pass: Pass, name: string): Promise<WireObject | undefined> {
  const { plan } = pass.term;
  // Without the uid, this apply would bring back an object that was just deleted.
  const body = { metadata: { uid: pass.subject.uid, finalizers: [name] } };
  const fieldManager = fieldManagers(plan.name).finalizer;
  try {
    return await pass.wire.apply(plan.resource, refOf(pass.key), body, { fieldManager, force: true });
  } catch (error) {
    if (!hasCode(error, 403, 404, 409, 422)) throw error;
    const live = await pass.readLive();
    if (live && live.metadata.deletionTimestamp === undefined) throw error;
    return undefined;
  }
}

/** By JSON patch: an apply would leave a finalizer that another manager owns too, as after a restore from backup. */
export async function removeFinalizer(pass: Pass, name: string): Promise<void> {
  const { plan } = pass.term;
  const fieldManager = fieldManagers(plan.name).finalizer;
  let live = await pass.latest();
  for (let attempt = 1; live && hasFinalizer(live, name); attempt++) {
    try {
      await pass.wire.patch(plan.resource, refOf(pass.key), removal(live, name), { type: "json", fieldManager });
      return;
    } catch (error) {
      if (!hasCode(error, 404, 409, 422) || attempt === ATTEMPTS) throw error;
      live = await pass.readLive();
    }
  }
}

function removal({ metadata }: KubeObject, name: string): object[] {
  const paths = (metadata.finalizers ?? []).flatMap((each, i) => (each === name ? `/metadata/finalizers/${i}` : []));
  return [
    { op: "test", path: "/metadata/uid", value: metadata.uid },
    ...paths.reverse().flatMap((path) => [
      { op: "test", path, value: name },
      { op: "remove", path },
    ]),
  ];
}
