import { type JsonSchema, propertyOf, valuesOf } from "../translate/json-schema.js";

const STEP = /\.((?:\\.|[^.[\]\\])+)|\['([^']*)'\]|(\[(?:\?\(.*?\)|[-\d:*,]+)\])/gy;

const text: JsonSchema = { type: "string" };
const time: JsonSchema = { type: "string", format: "date-time" };
const texts: JsonSchema = { type: "object", additionalProperties: text };

/** A CRD says only that metadata is an object. */
const METADATA: JsonSchema = {
  type: "object",
  properties: {
    name: text,
    generateName: text,
    namespace: text,
    uid: text,
    resourceVersion: text,
    generation: { type: "integer" },
    creationTimestamp: time,
    deletionTimestamp: time,
    deletionGracePeriodSeconds: { type: "integer" },
    labels: texts,
    annotations: texts,
    finalizers: { type: "array", items: text },
    ownerReferences: {
      type: "array",
      items: {
        type: "object",
        properties: { apiVersion: text, kind: text, name: text, uid: text, controller: { type: "boolean" } },
      },
    },
  },
};

/** What a JSONPath leads to: a schema, `"untyped"` where the schema lets anything be, or undefined for nothing. */
export function schemaAt(root: JsonSchema, jsonPath: string): JsonSchema | "untyped" | undefined {
  let schema: JsonSchema = { properties: { ...root.properties, metadata: METADATA } };
  let end = 0;
  for (const [step, plain, quoted, index] of jsonPath.matchAll(STEP)) {
    const name = quoted ?? plain?.replace(/\\(.)/g, "$1") ?? "";
    const next = index ? schema.items : (propertyOf(schema, name) ?? valuesOf(schema));
    if (!next) return schema["x-kubernetes-preserve-unknown-fields"] ? "untyped" : undefined;
    schema = next;
    end += step.length;
  }
  if (end === 0 || end < jsonPath.length) return undefined;
  return schema.type || schema["x-kubernetes-int-or-string"] ? schema : "untyped";
}
