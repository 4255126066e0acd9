import { defineResource, k8s } from "kubezod";
import { z } from "zod";

export const Database = defineResource({
  group: "postgres.example.com",
  version: "v1alpha1",
  kind: "Database",
  plural: "databases",
  scope: "Namespaced",
  description: "A PostgreSQL database, the role that owns it, and a Secret to log in with.",
  spec: z
    .object({
      connectionLimit: z.int32().min(1).max(500).default(20).describe("How many connections the role may hold."),
      deletionPolicy: z
        .enum(["Delete", "Retain"])
        .default("Delete")
        .describe("Whether deleting this object drops the database and the role."),
    })
    .prefault({}),
  status: z.object({
    database: z.string().optional().describe("The name of the database, and of the role."),
    secretName: z.string().optional().describe("The Secret that holds the credentials."),
    conditions: k8s.conditions().optional(),
  }),
  rules: [{ rule: "self.metadata.name.size() <= 241", message: "the name must leave room for its Secret's suffix" }],
  columns: [
    { name: "Database", jsonPath: ".status.database" },
    { name: "Ready", jsonPath: '.status.conditions[?(@.type=="Ready")].status', type: "string" },
    { name: "Age", jsonPath: ".metadata.creationTimestamp", type: "date" },
  ],
});
