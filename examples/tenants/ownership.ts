import type { KubeObject } from "kubezod";

/** Whether `child` is one of `owner`'s. The uid tells it from an earlier owner of the same name. */
export function controls(owner: KubeObject, child: KubeObject): boolean {
  return (
    child.metadata.ownerReferences?.some(({ controller, uid }) => controller && uid === owner.metadata.uid) ?? false
  );
}
