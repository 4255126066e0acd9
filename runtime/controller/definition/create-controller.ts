import { problemsOf } from "../../../schema/crd.js";
import { checkDnsSubdomain, checkQualifiedName } from "../../../schema/names.js";
import { hasStatus, isResource, type Resource, type StatusOf } from "../../../schema/resource.js";
import { isBaggageKey } from "../../faults/scenario.js";
import { isBuiltIn } from "./built-in.js";
import { Checker } from "./checker.js";
import type { Result } from "./context.js";
import type { Mistake, Verdict } from "./mistake.js";
import type { ControllerOptions } from "./options.js";
import { type Controller, fieldManagers, type Plan } from "./plan.js";
import { checkNamespace, NOT_A_RESOURCE, planFilters, planSources } from "./plan-sources.js";

const CALLBACKS = ["setup", "teardown", "reconcile", "onError", "isPanic"] as const;
const KEYS = [
  ...["name", "resource", ...CALLBACKS, "finalizer", "owns", "reads", "watches", "namespace", "labels", "filter"],
  ...["workers", "resync", "timeout", "retry", "faults", "rbac"],
];
const LONGEST_NAME = 128 - fieldManagers("").finalizer.length;

/**
 * Checks a controller's options and returns it, inert. Every mistake is reported in one error.
 *
 * @example
 * const controller = createController({
 *   name: "memcached-controller",
 *   resource: Memcached,
 *   owns: [kinds.Deployment],
 *   async reconcile(memcached, ctx) {
 *     const deployment = await ctx.apply(kinds.Deployment, deploymentFor(memcached));
 *     return { status: { readyReplicas: deployment.status?.readyReplicas ?? 0 } };
 *   },
 * });
 */
export function createController<
  R extends Resource,
  Deps = undefined,
  Owns extends readonly Resource[] = readonly Resource[],
  Reads extends readonly Resource[] = readonly Resource[],
  Watches extends readonly Resource[] = readonly Resource[],
  const Reconciled = never,
  const Cleaned = never,
  const CleanedInvalid = never,
  const Recovered = never,
>(
  this: NoInfer<
    Verdict<
      | Mistake<Awaited<Reconciled | Cleaned | CleanedInvalid>, Result<R>>
      | Mistake<Exclude<Awaited<Recovered>, void>, Partial<StatusOf<R>> | undefined, "status">
    >
  >,
  options: ControllerOptions<R, Deps, Owns, Reads, Watches, Reconciled, Cleaned, CleanedInvalid, Recovered>,
): Controller<R, Deps>;
export function createController(options: ControllerOptions): Controller {
  const check = new Checker();
  const plan = planController(options, check);
  check.finish(`The controller ${JSON.stringify(options.name) ?? "without a name"} cannot be created`);
  return Object.freeze({ name: plan.name, resource: plan.resource, "~plan": plan });
}

function planController(options: ControllerOptions, check: Checker): Plan {
  const { name, resource, namespace, workers = 1, timeout, rbac = [] } = options;
  const { setup, teardown, reconcile, onError, finalizer, isPanic, faults } = options;
  check.keys("", options, KEYS);
  checkName(name, check);
  checkResource(options, check);
  for (const key of CALLBACKS) check.callback(key, options[key], { required: key === "reconcile" });
  checkFinalizer(options, check);
  checkFaults(options, check);
  check.report("workers", !(Number.isInteger(workers) && workers >= 1) && "must be a whole number, at least 1");
  check.report(
    "rbac",
    !(Array.isArray(rbac) && rbac.every((rule) => Array.isArray(rule?.verbs) && rule.verbs.length > 0)) &&
      "must be a list of rules, each with at least one verb",
  );
  return {
    ...{ name, resource, namespace, workers, rbac },
    ...{ setup, teardown, reconcile, onError, finalizer, isPanic, faults },
    selector: check.selector("labels", options.labels),
    filters: planFilters("filter", options.filter, check),
    sources: planSources(options, check),
    resync: check.duration("resync", options.resync ?? "10h"),
    timeout: timeout === undefined ? undefined : check.duration("timeout", timeout),
    retry: planRetry(options, check),
  };
}

function checkName(name: string, check: Checker): void {
  check.name("name", name, (text) => {
    const message = checkDnsSubdomain(text);
    return message && `names the Lease, so it ${message}`;
  });
  check.report(
    "name",
    name?.length > LONGEST_NAME && `names the field managers, so it must be at most ${LONGEST_NAME} characters`,
  );
}

function checkResource({ resource, namespace, onError }: ControllerOptions, check: Checker): void {
  if (!isResource(resource)) {
    check.report("resource", NOT_A_RESOURCE);
    return;
  }
  for (const { path, message } of problemsOf(resource)) check.report(path, message);
  checkNamespace("namespace", resource, namespace, check);
  check.report(
    "onError",
    onError && !hasStatus(resource) && `gives status fields, but this controller writes no status on ${resource.kind}`,
  );
}

function checkFinalizer({ finalizer, resource }: ControllerOptions, check: Checker): void {
  if (!check.keys("finalizer", finalizer, ["name", "cleanup", "cleanupInvalid"])) return;
  check.name("finalizer.name", finalizer.name, (name) => {
    const needsDomain = isResource(resource) && isBuiltIn(resource);
    const message = checkQualifiedName(name);
    return message ?? (needsDomain && !name.includes("/") ? 'needs a domain, as in "example.com/cleanup"' : undefined);
  });
  check.callback("finalizer.cleanup", finalizer.cleanup, { required: true });
  check.callback("finalizer.cleanupInvalid", finalizer.cleanupInvalid);
}

function checkFaults({ faults }: ControllerOptions, check: Checker): void {
  if (!check.keys("faults", faults, ["annotation", "member", "trust"])) return;
  check.name("faults.annotation", faults.annotation, checkQualifiedName);
  check.report("faults.member", !isBaggageKey(faults.member) && 'must be a W3C baggage key, such as "acme.fault"');
  check.callback("faults.trust", faults.trust, { required: true });
}

function planRetry({ retry }: ControllerOptions, check: Checker): Plan["retry"] {
  check.keys("retry", retry, ["base", "max", "transientGrace"]);
  const base = check.duration("retry.base", retry?.base ?? "5ms");
  const max = check.duration("retry.max", retry?.max ?? "1000s");
  const transientGrace = check.duration("retry.transientGrace", retry?.transientGrace ?? "5m", { zero: true });
  check.report("retry.max", max < base && `must be at least retry.base, but ${max} ms is less than ${base} ms`);
  return { base, max, transientGrace };
}
