import type { Crd, CrdVersion, Schema } from "../../../src/cli/crds/crd-model.js";

/** A CRD with one version, whose root has this schema. */
export function crdWithRoot(
  root: Schema,
  version: Partial<CrdVersion> = {},
  spec: Partial<Crd["spec"]> = {},
): Crd & { apiVersion: string; kind: string } {
  const whole: Crd["spec"] = {
    group: "example.com",
    scope: "Namespaced",
    names: { kind: "Widget", plural: "widgets" },
    versions: [
      { name: "v1", served: true, storage: true, schema: { openAPIV3Schema: { type: "object", ...root } }, ...version },
    ],
    ...spec,
  };
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `${whole.names.plural}.${whole.group}` },
    spec: whole,
  };
}

/** A CRD with one version, whose spec has these fields. */
export function crdWithFields(properties: Record<string, Schema>, spec: Schema = {}): ReturnType<typeof crdWithRoot> {
  return crdWithRoot({ required: ["spec"], properties: { spec: { type: "object", properties, ...spec } } });
}
