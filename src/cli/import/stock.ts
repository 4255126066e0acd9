import type { ZodType } from "zod";
import { crd } from "../../../schema/crd.js";
import { defineResource } from "../../../schema/resource.js";
import { canonicalJson, type Schema } from "../crds/crd-model.js";
import { evaluate } from "./evaluate.js";
import { call, type Expression, K8S } from "./expression.js";

const NAMES = ["conditions", "duration", "embedded", "labelSelector", "objectMeta", "quantity", "raw"];

/** The CRD schema that an expression gives, or `undefined` if `crd()` refuses it. */
export function schemaOf(expression: Expression): Schema | undefined {
  const names = { group: "example.com", version: "v1", kind: "Probe", plural: "probes", scope: "Cluster" } as const;
  try {
    const [version] = crd(defineResource({ ...names, spec: evaluate(expression) as ZodType })).spec.versions;
    return version.schema.openAPIV3Schema.properties.spec as Schema;
  } catch {
    return undefined;
  }
}

const stock = new Map(NAMES.map((name) => [canonicalJson(schemaOf(call(K8S, name))), call(K8S, name)]));

/** The `k8s` schema that gives exactly this one, descriptions included. */
export function stockFor(node: Schema): Expression | undefined {
  // None has more fields than this, and the test spares serialising every large subtree.
  return Object.keys(node.properties ?? {}).length > 5 ? undefined : stock.get(canonicalJson(node));
}
