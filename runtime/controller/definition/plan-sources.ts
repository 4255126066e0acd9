import { problemsOf } from "../../../schema/crd.js";
import { checkDnsLabel } from "../../../schema/names.js";
import { isDefined, isResource, type Resource } from "../../../schema/resource.js";
import type { Filter } from "../filters.js";
import type { Checker } from "./checker.js";
import type { ControllerOptions, MappedSource, Source, SourceOptions } from "./options.js";
import type { PlannedSource } from "./plan.js";

const ROLES = ["owns", "reads", "watches"] as const;
const SOURCE_KEYS = ["resource", "namespace", "labels", "metadataOnly", "filter", "optional"];
export const NOT_A_RESOURCE = "must be a resource from defineResource, defineKind or kinds";

export function planSources(options: ControllerOptions, check: Checker): PlannedSource[] {
  return ROLES.flatMap((role) => {
    const sources: readonly (Source | MappedSource)[] = options[role] ?? [];
    if (Array.isArray(sources)) {
      return sources.flatMap((source, index) => planSource(options, role, `${role}[${index}]`, source, check));
    }
    check.report(role, "must be a list");
    return [];
  });
}

export function planFilters(path: string, filter: SourceOptions["filter"], check: Checker): Filter[] {
  const list = filter === undefined ? [] : [filter].flat();
  for (const each of list) check.callback(path, each, { required: true });
  return list;
}

export function checkNamespace(path: string, resource: Resource, namespace: string | undefined, check: Checker): void {
  if (namespace === undefined) return;
  check.name(path, namespace, checkDnsLabel);
  check.report(path, resource.scope === "Cluster" && `${resource.kind} is cluster-scoped. Leave the namespace out`);
}

function planSource(
  controller: ControllerOptions,
  role: PlannedSource["role"],
  path: string,
  source: Source | MappedSource,
  check: Checker,
): PlannedSource[] {
  const options: SourceOptions | undefined = isResource(source) ? { resource: source } : source;
  if (!isResource(options?.resource)) {
    check.report(path, `${NOT_A_RESOURCE}, or { resource } with one`);
    return [];
  }
  const { resource } = options;
  const map = "map" in source ? source.map : undefined;
  check.keys(path, options, role === "watches" ? [...SOURCE_KEYS, "map"] : SOURCE_KEYS);
  check.callback(`${path}.map`, map, { required: role === "watches" });
  checkNamespace(`${path}.namespace`, resource, options.namespace, check);
  // A schema that only reads another operator's objects need not be able to become a CRD.
  for (const problem of isDefined(resource) ? [] : problemsOf(resource)) {
    check.report(`${path}.${problem.path}`, problem.message);
  }
  if (role === "owns" && resource.scope === "Cluster" && controller.resource?.scope === "Namespaced") {
    const why = `a namespaced ${controller.resource.kind} cannot own a cluster-scoped ${resource.kind}`;
    check.report(path, `${why}. Write it with ctx.client, and delete it in a finalizer`);
  }
  return [
    {
      role,
      resource,
      namespace: resource.scope === "Cluster" ? undefined : (options.namespace ?? controller.namespace),
      selector: check.selector(`${path}.labels`, options.labels),
      metadataOnly: options.metadataOnly === true,
      optional: options.optional === true,
      filters: planFilters(`${path}.filter`, options.filter, check),
      map,
    },
  ];
}
