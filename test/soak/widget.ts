import { z } from "zod";
import { defineResource, type ObjectOf } from "../../src/index.js";

export const NAMESPACE = "soak";

export const Widget = defineResource({
  group: "soak.example.com",
  version: "v1",
  kind: "Widget",
  plural: "widgets",
  scope: "Namespaced",
  spec: z.object({
    /** Tells one creation from another of the same name. */
    birth: z.int32(),
    value: z.int32(),
    /** How many ConfigMaps it has. */
    parts: z.int32().min(1).max(2),
  }),
  status: z.object({
    /** The last generation that a pass began work on. */
    begun: z.int32().optional(),
    observedGeneration: z.int32().optional(),
    birth: z.int32().optional(),
    value: z.int32().optional(),
  }),
});

export type WidgetObject = ObjectOf<typeof Widget>;

export function childNames({ metadata, spec }: WidgetObject): string[] {
  return Array.from({ length: spec.parts }, (_, part) => `${metadata.name}-${part}`);
}
