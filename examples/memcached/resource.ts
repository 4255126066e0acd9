import { defineResource, k8s } from "kubezod";
import { z } from "zod";

export const Memcached = defineResource({
  group: "cache.example.com",
  version: "v1alpha1",
  kind: "Memcached",
  plural: "memcacheds",
  scope: "Namespaced",
  description: "A group of memcached pods.",
  spec: z.object({
    size: z.int32().min(1).max(3).describe("How many memcached pods run."),
    image: z
      .string()
      .regex(/^memcached:/)
      .default("memcached:1.6.26-alpine3.19")
      .describe("The image that they run."),
  }),
  status: z.object({
    readyReplicas: z.int32().optional().describe("How many of the pods are ready."),
    conditions: k8s.conditions().optional(),
  }),
  columns: [
    { name: "Size", jsonPath: ".spec.size" },
    { name: "Ready", jsonPath: ".status.readyReplicas" },
    { name: "Age", jsonPath: ".metadata.creationTimestamp", type: "date" },
  ],
});
