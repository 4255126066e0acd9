import { crd } from "../../../schema/crd.js";
import { isDefined, isResource } from "../../../schema/resource.js";
import type { Crd } from "../crds/crd-model.js";
import { parseCrd } from "../crds/parse-crd.js";
import { distinct } from "../crds/read-crds.js";
import { exportsOf } from "../exports-of.js";
import { loadModule } from "../load-module.js";
import { isRecord } from "../manifests/read-manifests.js";
import { causeOf, UsageError } from "../usage-error.js";

/** The CRDs of the resources that a module exports, and of those that its exported controllers reconcile. */
export async function crdsOfModule(path: string): Promise<Crd[]> {
  const module = await loadModule(path);
  const reconciled = exportsOf(module, isController).map(({ resource }) => resource);
  const resources = [...exportsOf(module, isResource), ...reconciled.filter(isResource)].filter(isDefined);
  if (resources.length === 0) throw new UsageError(`${path} exports no resource made by defineResource.`);
  const found = [...new Set(resources)].map((resource) => {
    try {
      return { crd: parseCrd(crd(resource)).crd, origin: path };
    } catch (cause) {
      throw new UsageError(`${path}: ${causeOf(cause)}`, { cause });
    }
  });
  return distinct(found).map((each) => each.crd);
}

function isController(value: unknown): value is { resource: unknown } {
  return isRecord(value) && isResource(value.resource);
}
