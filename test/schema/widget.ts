import type { ResourceDefinition } from "../../schema/definition.js";
import type { WireObject } from "../../schema/object.js";
import { defineResource, type Resource } from "../../schema/resource.js";

export const names = {
  group: "example.com",
  version: "v1",
  kind: "Widget",
  plural: "widgets",
  scope: "Namespaced",
} as const;

/** A resource with these schemas. */
export function widget(schemas: Pick<ResourceDefinition, "spec" | "status" | "fields">): Resource {
  return defineResource({ ...names, ...schemas });
}

/** An object as the server would return it, frozen at every depth so that a change to it throws. */
export function stored(body: Record<string, unknown>): WireObject {
  const metadata = { name: "a", uid: "u", resourceVersion: "1", creationTimestamp: "2025-01-01T00:00:00Z" };
  const text = JSON.stringify({ apiVersion: "example.com/v1", kind: "Widget", metadata, ...body });
  return JSON.parse(text, (_key, value) => Object.freeze(value));
}
