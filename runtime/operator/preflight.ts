import type { WatchScope } from "../cache/informer.js";
import type { Wire } from "../client/wire.js";
import { groupResource } from "../controller/definition/plan.js";
import { hasCode } from "../controller/has-code.js";
import { describeError } from "../telemetry/causes.js";

/** Lists one item of each resource, so that a missing CRD or permission fails the start rather than stalling it. */
export async function preflight(wire: Wire, scopes: readonly WatchScope[]): Promise<void> {
  const failures: { advice: string; cause: unknown }[] = [];
  await Promise.all(
    scopes.map(async (scope) => {
      const { resource, namespace, optional } = scope;
      try {
        await wire.page(resource, { namespace, metadataOnly: true, limit: 1 });
      } catch (cause) {
        if (!(optional && hasCode(cause, 404))) failures.push({ advice: adviceFor(scope, cause), cause });
      }
    }),
  );
  if (failures.length === 0) return;
  const lines = [...new Set(failures.map(({ advice }) => `  ${advice}`))].sort();
  throw new Error(["The operator cannot start:", ...lines].join("\n"), { cause: failures[0]?.cause });
}

function adviceFor({ resource, namespace }: WatchScope, error: unknown): string {
  const name = groupResource(resource);
  if (hasCode(error, 404)) {
    return `The cluster does not serve ${resource.kind} at ${resource.apiVersion}. Install the CRD ${name} first.`;
  }
  if (!hasCode(error, 403)) return describeError(error);
  const where = namespace === undefined ? "across the cluster" : `in the namespace ${namespace}`;
  return `Grant the permission to list and watch ${name} ${where}. ${describeError(error)}`;
}
