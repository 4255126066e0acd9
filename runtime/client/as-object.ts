import { isRecord } from "../../schema/json.js";
import type { WireObject } from "../../schema/object.js";
import type { Resource } from "../../schema/resource.js";

/** Parsed JSON as an object of this kind. A list's items lack their kind, and bare metadata comes under another. */
export function asObject(resource: Resource, value: unknown): WireObject | undefined {
  if (!isRecord(value) || !isRecord(value.metadata)) return undefined;
  if (value.kind === undefined || value.kind === "PartialObjectMetadata") {
    value.apiVersion = resource.apiVersion;
    value.kind = resource.kind;
  }
  return value as WireObject;
}
