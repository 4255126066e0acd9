import { ApiError } from "../../client/api-error.js";
import type { LeaseSettings } from "./lease.js";

/** For a failure that waiting cannot mend, an error that names the fix. */
export function refusalOf(error: unknown, { name, namespace }: LeaseSettings): Error | undefined {
  if (!(error instanceof ApiError)) return undefined;
  const fix = fixFor(error, namespace);
  if (fix === undefined) return undefined;
  return new Error(`Cannot use the Lease ${namespace}/${name} for leader election. ${fix}\n  ${error.message}`, {
    cause: error,
  });
}

function fixFor({ code, message }: ApiError, namespace: string): string | undefined {
  switch (code) {
    case 400:
    case 422:
      return "Check its name, lease.identity, and any admission policy on Leases.";
    case 401:
      return "Check the client's credentials.";
    case 403:
      return message.includes("being terminated")
        ? `The namespace ${namespace} is being deleted: set lease.namespace to another.`
        : `Grant get, create and update on leases.coordination.k8s.io in ${namespace}, or set lease.namespace.`;
    case 404:
      return `Create the namespace ${namespace}, or set lease.namespace to one that exists.`;
    default:
      return undefined;
  }
}
