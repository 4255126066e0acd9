import type { WireObject } from "../../../schema/object.js";
import type { PartialManifestOf, Resource } from "../../../schema/resource.js";
import { bodyOf, keyOf, ownerOf } from "../../cache/entry.js";
import { ApiError } from "../../client/api-error.js";
import { converge } from "../apply/converge.js";
import type { ApplyOptions } from "../definition/context.js";
import { fieldManagers, groupResource } from "../definition/plan.js";
import { hasCode } from "../has-code.js";
import { ApplyLedger } from "./apply-ledger.js";
import { type Child, childOf } from "./child-manifest.js";
import { objectionTo, objectionToOwner } from "./ownership.js";
import type { Pass } from "./pass.js";
import { knowsAbsent } from "./reads.js";

/** The server has no code for it, and each kind has its own words. */
const IMMUTABLE = /immutable|cannot change|may not change|updates to \w+ spec for fields other than/;

/** One pass's applies. */
export class Children {
  readonly ledger = new ApplyLedger();
  readonly #pass: Pass;

  constructor(pass: Pass) {
    this.#pass = pass;
  }

  apply(resource: Resource, manifest: PartialManifestOf<Resource>, options: ApplyOptions): Promise<WireObject> {
    const adopt = options.adopt === true;
    return this.ledger.during(async () => {
      const child = childOf(this.#pass.term.plan, this.#pass.subject, resource, manifest);
      const id = this.ledger.note(resource, keyOf(child.ref));
      const known = await this.#lookUp(child);
      try {
        return await this.#converge(id, child, known, adopt);
      } catch (error) {
        // These are the answers to a uid that is no longer there, but also to a manifest that is not valid.
        if (!known || !hasCode(error, 409, 422)) throw error;
        const live = await this.#pass.refresh(resource, child.ref, known.metadata.uid);
        const same = live?.metadata.uid === known.metadata.uid;
        const ours = same && ownerOf(live)?.uid === this.#pass.subject.uid;
        if (ours && options.recreate && changesImmutable(error)) return await this.#recreate(id, child, live);
        if (same && !isMetadataOnly(child)) throw error;
        return await this.#converge(id, child, live, adopt);
      }
    });
  }

  async #recreate(id: string, child: Child, { metadata: { uid, resourceVersion } }: WireObject): Promise<WireObject> {
    await this.#pass.wire.delete(child.resource, child.ref, { uid, resourceVersion });
    return this.#converge(id, child, undefined, false);
  }

  async #lookUp(child: Child): Promise<WireObject | undefined> {
    const { term, subject, wire } = this.#pass;
    const key = keyOf(child.ref);
    const informers = child.sources.map(term.informerOf);
    if (informers.some(({ served }) => !served)) {
      this.#pass.dependOn({ type: "served", kind: groupResource(child.resource) });
      throw new Error(`The cluster does not serve ${child.resource.kind}. Install its CRD, or ask ctx.has() first.`);
    }
    for (const { store } of informers) {
      const entry = store.get(key);
      this.#refuse(child, entry?.owner && objectionToOwner(term.plan, subject, child, entry.owner));
      if (entry?.text !== undefined) return bodyOf(entry);
    }
    if (informers.some((informer) => knowsAbsent(informer, key))) return undefined;
    if (isMetadataOnly(child)) return wire.get(child.resource, child.ref, { metadataOnly: true });
    return this.#pass.refresh(child.resource, child.ref);
  }

  async #converge(id: string, child: Child, live: WireObject | undefined, adopt: boolean): Promise<WireObject> {
    const pass = this.#pass;
    const { plan } = pass.term;
    this.#refuse(child, live && objectionTo(plan, pass.subject, child, live, adopt));
    if (live && !ownerOf(live)) await this.#assertMayAdopt(child);
    const { object, receipt, sent } = await converge(pass.wire, {
      manager: fieldManagers(plan.name).main,
      live,
      receipt: pass.memory.receipts?.get(id),
      always: pass.experiment !== undefined || isMetadataOnly(child),
      ...child,
    });
    pass.keepReceipt(id, receipt);
    if (sent && !child.sources.some(({ selector }) => selector.matches(object.metadata.labels))) {
      const fields = { child: id, labels: child.sources[0]?.selector.text };
      pass.log.warn(fields, "a child lacks the labels of its source in owns, so it is neither watched nor pruned");
    }
    return object;
  }

  /** The cache may not show yet that our object was deleted and this child orphaned, to be spared. */
  async #assertMayAdopt({ resource, ref }: Child): Promise<void> {
    const pass = this.#pass;
    if (pass.first.deleting) return;
    const owner = await pass.readLive();
    if (owner && owner.metadata.deletionTimestamp === undefined) return;
    const message = `${resource.kind} ${keyOf(ref)} is not adopted: its ${pass.term.plan.resource.kind} is being deleted.`;
    throw new ApiError({ code: 409, message });
  }

  /** The object in the way is watched from here on, so that its going is followed by a pass. */
  #refuse({ resource, ref }: Child, objection: Error | undefined): void {
    if (!objection) return;
    this.#pass.dependOn({ type: "object", kind: groupResource(resource), key: keyOf(ref) });
    throw objection;
  }
}

/** Whether the manifest's only fault is that it differs in what cannot change, so that a new object would take it. */
function changesImmutable(error: unknown): boolean {
  const causes = error instanceof ApiError && error.code === 422 ? (error.details.causes ?? []) : [];
  return causes.length > 0 && causes.every(({ message = "" }) => IMMUTABLE.test(message));
}

function isMetadataOnly({ sources }: Child): boolean {
  return sources.some(({ metadataOnly }) => metadataOnly);
}
