/** A CEL rule of `x-kubernetes-validations`. */
export interface Rule {
  rule: string;
  message?: string;
  messageExpression?: string;
  reason?: string;
  fieldPath?: string;
  optionalOldSelf?: boolean;
}

/** A node of a CRD's schema as the server keeps it: a key that says nothing (`nullable: false`) is absent. */
export interface Schema {
  type?: "object" | "array" | "string" | "integer" | "number" | "boolean";
  description?: string;
  title?: string;
  format?: string;
  default?: unknown;
  example?: unknown;
  externalDocs?: { description?: string; url?: string };
  nullable?: true;
  enum?: unknown[];
  minimum?: number;
  maximum?: number;
  exclusiveMinimum?: true;
  exclusiveMaximum?: true;
  multipleOf?: number;
  minLength?: number;
  maxLength?: number;
  pattern?: string;
  items?: Schema;
  minItems?: number;
  maxItems?: number;
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: Schema | boolean;
  minProperties?: number;
  maxProperties?: number;
  allOf?: Schema[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  not?: Schema;
  "x-kubernetes-embedded-resource"?: true;
  "x-kubernetes-int-or-string"?: true;
  "x-kubernetes-preserve-unknown-fields"?: true;
  "x-kubernetes-list-type"?: "atomic" | "set" | "map";
  "x-kubernetes-list-map-keys"?: string[];
  "x-kubernetes-map-type"?: "atomic" | "granular";
  "x-kubernetes-validations"?: Rule[];
}

/** A column of `kubectl get`. */
interface Column {
  name: string;
  type: string;
  jsonPath: string;
  description?: string;
  format?: string;
  priority?: number;
}

/** One API version of a CRD. */
export interface CrdVersion {
  name: string;
  served?: true;
  storage?: true;
  deprecated?: true;
  deprecationWarning?: string;
  schema: { openAPIV3Schema: Schema };
  subresources?: {
    status?: Record<string, never>;
    scale?: { specReplicasPath: string; statusReplicasPath: string; labelSelectorPath?: string };
  };
  additionalPrinterColumns?: Column[];
  selectableFields?: { jsonPath: string }[];
}

/** A v1 CustomResourceDefinition whose shape has been checked. */
export interface Crd {
  metadata: { name?: string; labels?: Record<string, string>; annotations?: Record<string, string> };
  spec: {
    group: string;
    scope: "Namespaced" | "Cluster";
    names: {
      kind: string;
      plural: string;
      singular?: string;
      listKind?: string;
      shortNames?: string[];
      categories?: string[];
    };
    versions: CrdVersion[];
    conversion?: { strategy?: string; webhook?: unknown };
    preserveUnknownFields?: true;
  };
}

/** The name that the server requires the CRD to have. */
export function nameOf({ spec }: Crd): string {
  return `${spec.names.plural}.${spec.group}`;
}

/** The path of a field below another, with a name that could be misread in quotes. */
export function fieldPath(parent: string, name: string): string {
  if (!/^[\w$-]+$/.test(name)) return `${parent}[${JSON.stringify(name)}]`;
  return parent === "" ? name : `${parent}.${name}`;
}

/** The schema of a property. A name such as `constructor` is not found on the prototype. */
export function propertyOf({ properties = {} }: Schema, name: string): Schema | undefined {
  return Object.hasOwn(properties, name) ? properties[name] : undefined;
}

/** Whether this is the `anyOf` that only repeats `x-kubernetes-int-or-string`. */
export function spellsIntOrString(anyOf: readonly Schema[] | undefined): boolean {
  return canonicalJson(anyOf) === '[{"type":"integer"},{"type":"string"}]';
}

/** The node with `change` applied to each schema directly inside it. */
export function mapChildren(node: Schema, change: (child: Schema) => Schema): Schema {
  const result = { ...node };
  if (node.properties) {
    result.properties = Object.fromEntries(Object.entries(node.properties).map(([key, child]) => [key, change(child)]));
  }
  if (typeof node.additionalProperties === "object") result.additionalProperties = change(node.additionalProperties);
  for (const key of ["items", "not"] as const) if (node[key]) result[key] = change(node[key]);
  for (const key of ["allOf", "anyOf", "oneOf"] as const) if (node[key]) result[key] = node[key].map(change);
  return result;
}

/** JSON with sorted keys, so that equal values give equal text. */
export function canonicalJson(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(canonicalJson).join(",")}]`;
  if (typeof value !== "object" || value === null) return JSON.stringify(value) ?? "undefined";
  const entries = Object.entries(value).filter(([, child]) => child !== undefined);
  entries.sort(([a], [b]) => (a < b ? -1 : 1));
  return `{${entries.map(([key, child]) => `${JSON.stringify(key)}:${canonicalJson(child)}`).join(",")}}`;
}
