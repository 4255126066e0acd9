import type { Ref } from "../../../schema/object.js";
import { isResource, type Resource } from "../../../schema/resource.js";
import type { Plan, PlannedSource } from "./plan.js";

export type Access = "read" | "write";

/** The sources through which a pass may use a kind. Throws, saying what to declare, when there is none. */
export function sourcesOf(plan: Plan, access: Access, resource: Resource): [PlannedSource, ...PlannedSource[]] {
  if (!isResource(resource)) throw new Error("The first argument must be a resource, such as kinds.Secret.");
  const [first, ...rest] = plan.sources.filter(
    ({ role, resource: { apiVersion, plural } }) =>
      (role === "owns" || (role === "reads" && access === "read")) &&
      plural === resource.plural &&
      apiVersion === resource.apiVersion,
  );
  if (first) return [first, ...rest];
  const what = `${resource.kind} (${resource.apiVersion})`;
  throw new Error(
    access === "write"
      ? `${what} is not in the \`owns\` of ${plan.name}. Add it there, so that its children are watched.`
      : `${what} is not in the \`reads\` or \`owns\` of ${plan.name}. Add it to \`reads\`, or read it with ctx.client.`,
  );
}

/** Those of a kind's sources that cover a namespace, or all namespaces when none is given. */
export function sourcesIn(
  plan: Plan,
  access: Access,
  resource: Resource,
  namespace: string | undefined,
): PlannedSource[] {
  const sources = sourcesOf(plan, access, resource);
  const covering = sources.filter((source) => source.namespace === undefined || source.namespace === namespace);
  if (covering.length > 0) return covering;
  const watched = [...new Set(sources.map((source) => JSON.stringify(source.namespace)))].join(" and ");
  throw new Error(
    `${plan.name} watches ${resource.kind} in the namespace ${watched}, not in ${JSON.stringify(namespace)}. ` +
      `Add { resource, namespace: ${JSON.stringify(namespace)} } to its \`${access === "write" ? "owns" : "reads"}\`.`,
  );
}

/** The namespaces that a list covers; `undefined` stands for all. */
export function namespacesToList(
  plan: Plan,
  resource: Resource,
  namespace: string | undefined,
): (string | undefined)[] {
  const declared = new Set(sourcesOf(plan, "read", resource).map((source) => source.namespace));
  if (resource.scope === "Cluster") return [undefined];
  if (namespace) return [namespace];
  return declared.has(undefined) ? [undefined] : [...declared];
}

/** Fills in the namespace: that of the object being reconciled, or else the only one that is declared. */
export function locate(plan: Plan, access: Access, resource: Resource, target: Ref, from: Ref): Ref {
  const [source, ...others] = sourcesOf(plan, access, resource);
  const { name } = target;
  if (typeof name !== "string" || name === "") throw new Error(`The ${resource.kind} needs a name.`);
  if (resource.scope === "Cluster") return { name };
  const namespace = target.namespace || from.namespace || (others.length === 0 ? source.namespace : undefined);
  if (namespace) return { namespace, name };
  throw new Error(
    `The ${resource.kind} ${JSON.stringify(name)} needs a namespace, since a ${plan.resource.kind} has none to lend it.`,
  );
}
