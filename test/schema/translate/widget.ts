import { z } from "zod";
import { crd, problemsOf } from "../../../schema/crd.js";
import type { Problem } from "../../../schema/problem.js";
import { defineResource, type Resource, type ResourceDefinition, type Schema } from "../../../schema/resource.js";
import type { JsonSchema } from "../../../schema/translate/json-schema.js";

export function widget(options: Partial<ResourceDefinition> = {}): Resource {
  const names = { group: "example.com", version: "v1", kind: "Widget", plural: "widgets", scope: "Cluster" } as const;
  return defineResource({ ...names, ...options });
}

export function specOf(spec: Schema): JsonSchema {
  return crd(widget({ spec })).spec.versions[0].schema.openAPIV3Schema.properties.spec ?? {};
}

/** What the CRD has for a field of the spec with this schema. */
export function fieldOf(schema: z.core.$ZodType): JsonSchema {
  return specOf(z.object({ v: schema })).properties?.v ?? {};
}

/** What is wrong with a spec whose field `v` has this schema. */
export function problemsIn(schema: z.core.$ZodType): Problem[] {
  return problemsOf(widget({ spec: z.object({ v: schema }) }));
}
