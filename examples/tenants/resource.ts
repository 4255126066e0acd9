import { defineResource, k8s } from "kubezod";
import { z } from "zod";

/** The built-in ClusterRoles that a member may be given in the tenant's namespace. */
export const ROLES = ["admin", "edit", "view"] as const;

const Member = z.object({
  kind: z.enum(["User", "Group"]).default("User"),
  name: z.string().min(1).max(253),
  role: z.enum(ROLES),
});

/** A team's share of the cluster. Its namespace has the same name. */
export const Tenant = defineResource({
  group: "tenancy.example.com",
  version: "v1alpha1",
  kind: "Tenant",
  plural: "tenants",
  scope: "Cluster",
  description: "A namespace with a quota, its members' roles, and copies of shared Secrets.",
  spec: z.object({
    quota: z.record(z.string(), k8s.quantity()).optional().describe("The hard limits of the namespace."),
    members: z.array(Member).max(100).check(k8s.listMap("kind", "name")).default([]).describe("Who may work there."),
    secretSelector: k8s.labelSelector().optional().describe("Which shared Secrets to copy. Without it, none."),
  }),
  status: z.object({
    secrets: z.array(z.string()).optional().describe("The names of the copied Secrets."),
    conditions: k8s.conditions().optional(),
  }),
  rules: [
    {
      rule: "self.metadata.name.size() <= 63 && !self.metadata.name.contains('.')",
      message: "the name is also the namespace's, so it has at most 63 characters and no dot",
    },
  ],
  columns: [
    { name: "Ready", jsonPath: '.status.conditions[?(@.type=="Ready")].status' },
    { name: "Reason", jsonPath: '.status.conditions[?(@.type=="Ready")].reason' },
    { name: "Age", jsonPath: ".metadata.creationTimestamp" },
  ],
});
