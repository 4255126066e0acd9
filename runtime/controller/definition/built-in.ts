import { kinds } from "../../../schema/kinds.js";
import type { Resource } from "../../../schema/resource.js";

/** Whether the API server itself defines the kind's group. It treats those and custom resources differently. */
export function isBuiltIn({ group }: Resource): boolean {
  return Object.values(kinds).some((kind) => kind.group === group);
}
