import { type Crd, type CrdVersion, propertyOf, type Rule, type Schema } from "../crds/crd-model.js";
import type { Converter } from "./converter.js";
import { call, data, type Entry, type Expression } from "./expression.js";

const STANDARD_FIELDS = ["apiVersion", "kind", "metadata"];
/** kubectl's copy of the manifest itself. */
const LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

/** The argument of `defineResource` for one version of a CRD. `name` starts the names of its shapes. */
export function resourceOptions(crd: Crd, version: CrdVersion, name: string, converter: Converter): Expression {
  const { group, scope, names } = crd.spec;
  const root = version.schema.openAPIV3Schema;
  const annotations = Object.entries(crd.metadata.annotations ?? {}).filter(([key]) => key !== LAST_APPLIED);
  const rules = [...(root["x-kubernetes-validations"] ?? []), ...nameRules(propertyOf(root, "metadata") ?? {})];
  const given = (options: Record<string, unknown>): Entry[] =>
    Object.entries(options).flatMap(([key, value]) => (value === undefined ? [] : [[key, data(value)] as const]));
  const entries = [
    ...given({
      group,
      version: version.name,
      kind: names.kind,
      plural: names.plural,
      singular: names.singular === names.kind.toLowerCase() ? undefined : names.singular,
      scope,
      shortNames: names.shortNames,
      categories: names.categories,
      description: root.description,
      labels: crd.metadata.labels,
      annotations: annotations.length > 0 ? Object.fromEntries(annotations) : undefined,
    }),
    ...schemaOptions(version, name, converter),
    ...given({
      rules: rules.length > 0 ? rules : undefined,
      columns: version.additionalPrinterColumns?.map(({ name, jsonPath, ...rest }) => ({ name, jsonPath, ...rest })),
      scale: version.subresources?.scale,
      selectableFields: version.selectableFields,
    }),
  ];
  return { kind: "object", entries };
}

function schemaOptions(version: CrdVersion, name: string, converter: Converter): Entry[] {
  const root = version.schema.openAPIV3Schema;
  const required = new Set(root.required);
  const hasStatus = version.subresources?.status !== undefined;
  const keeps = root["x-kubernetes-preserve-unknown-fields"];
  const unlisted: Schema = keeps
    ? { type: "object", "x-kubernetes-preserve-unknown-fields": true }
    : { type: "object" };
  const properties = { ...(keeps && { spec: unlisted }), ...(hasStatus && { status: unlisted }), ...root.properties };

  const options: Entry[] = [];
  const fields: Entry[] = [];
  for (const [key, node] of Object.entries(properties)) {
    if (STANDARD_FIELDS.includes(key)) continue;
    const isStatus = key === "status" && hasStatus;
    // A status is optional unless it says otherwise.
    const schema = converter.field(node, isStatus || required.has(key), [name, key]);
    if (isStatus) options.push([key, required.has(key) ? call(schema, "nonoptional") : schema]);
    else if (key === "spec") options.unshift([key, schema]);
    else fields.push([key, schema]);
  }
  return fields.length > 0 ? [...options, ["fields", { kind: "object", entries: fields }]] : options;
}

/** `defineResource` has no schema for the metadata, but CEL can say the same of a name. */
function* nameRules(metadata: Schema): Generator<Rule> {
  for (const key of ["name", "generateName"]) {
    const { minLength, maxLength, pattern, enum: values } = propertyOf(metadata, key) ?? {};
    const field = `self.metadata.${key}`;
    const rule = (test: string, demand: string): Rule => ({
      rule: key === "name" ? test : `!has(${field}) || ${test}`,
      message: `metadata.${key} must ${demand}`.replace(/\s+/g, " "),
    });
    if (minLength) yield rule(`size(${field}) >= ${minLength}`, `have at least ${minLength} characters`);
    if (maxLength) yield rule(`size(${field}) <= ${maxLength}`, `have at most ${maxLength} characters`);
    if (pattern) yield rule(`${field}.matches(${JSON.stringify(pattern)})`, `match ${pattern}`);
    if (values) yield rule(`${field} in ${JSON.stringify(values)}`, `be one of: ${values.join(", ")}`);
  }
}
