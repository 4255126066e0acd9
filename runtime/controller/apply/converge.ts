import { isPlainObject } from "../../../schema/json.js";
import type { Ref, WireObject } from "../../../schema/object.js";
import type { Resource } from "../../../schema/resource.js";
import type { Wire } from "../../client/wire.js";
import { isBuiltIn } from "../definition/built-in.js";
import { hasCode } from "../has-code.js";
import { type Emptied, findEmptied, withoutEmptied } from "./emptied.js";
import type { Applier } from "./fields.js";
import { type Desired, needsApply, receiptFor } from "./necessity.js";
import { ownedPart } from "./owned-part.js";

export interface Convergence extends Applier {
  readonly resource: Resource;
  readonly ref: Ref;
  readonly desired: Desired;
  /** The object as last seen; absent when there is none. Nothing is written onto another of its name. */
  readonly live: WireObject | undefined;
  /** From the last call for this object. */
  readonly receipt: string | undefined;
  /** Send even what would change nothing. */
  readonly always: boolean;
}

/** Makes one manager's fields of an object what `desired` says, by forced apply, and only if they are not. */
export async function converge(
  wire: Wire,
  target: Convergence,
): Promise<{ object: WireObject; receipt: string | undefined; sent: boolean }> {
  const { desired, live, receipt } = target;
  const owned = live && ownedPart(live, target, desired);
  if (live && owned && !target.always && !needsApply(desired, owned, receipt))
    return { object: live, receipt, sent: false };

  const emptied = findEmptied(desired, live, owned?.fields);
  const cleared =
    live && emptied.length > 0 && !isBuiltIn(target.resource) && (await clear(wire, target, live, emptied));
  const object = await send(wire, target, desired, cleared || live);
  // The same apply once more may put back what this one turned to null, and a scenario adds to what is sent.
  const final = (cleared || emptied.length === 0) && !target.always;
  return { object, receipt: final ? receiptFor(desired, ownedPart(object, target, desired)) : undefined, sent: true };
}

function send(wire: Wire, target: Convergence, fields: Desired, live: WireObject | undefined): Promise<WireObject> {
  const { resource, ref, manager, subresource } = target;
  const metadata = {
    ...(isPlainObject(fields.metadata) ? fields.metadata : undefined),
    // The server ignores the uid on a status write; only the resourceVersion keeps that off a re-created object.
    ...(live && (subresource ? { resourceVersion: live.metadata.resourceVersion } : { uid: live.metadata.uid })),
  };
  return wire.apply(resource, ref, { ...fields, metadata }, { fieldManager: manager, force: true, subresource });
}

/** Takes our contents out of the values that are to become empty, after which they can be applied empty. */
async function clear(wire: Wire, target: Convergence, live: WireObject, emptied: Emptied[]): Promise<WireObject> {
  try {
    return await send(wire, target, withoutEmptied(target.desired, emptied), live);
  } catch (error) {
    if (!hasCode(error, 422)) throw error;
  }
  // One of them is required, so it cannot be left out even for a moment.
  const patch = [
    { op: "replace", path: "/metadata/resourceVersion", value: live.metadata.resourceVersion },
    ...emptied.map(({ pointer, empty }) => ({ op: "replace", path: pointer, value: empty })),
  ];
  const { resource, ref, manager, subresource } = target;
  return wire.patch(resource, ref, patch, { type: "json", fieldManager: manager, subresource });
}
