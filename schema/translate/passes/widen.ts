// A CRD has one structure for each place, and its branches (anyOf and the like) may only judge values.
import { nullableLimits } from "../emit.js";
import type { JsonSchema } from "../json-schema.js";
import { constrain, isEmpty, same } from "../limits.js";
import { createNode, type Kind, type Node, type Report } from "../node.js";
import { mixTypes, onlyTypeOf } from "./mixed-types.js";

interface Widened {
  /** Accepts whatever any of the nodes does. */
  node: Node;
  /** For each of the nodes, what must be added to `node` to get it back. */
  branches: JsonSchema[];
}

interface Widening {
  report: Report;
  /** Whether this object refuses the keys that only the others have. Default: it does. */
  refusesOthers?: (node: Node) => boolean;
}

/** The kinds whose values a wider kind has too. */
const COVERED: Partial<Record<Kind, readonly Kind[]>> = { number: ["integer"], "int-or-string": ["integer", "string"] };

/** Splits several nodes into the structure that they share and a branch for each. */
export function widen(nodes: readonly Node[], widening: Widening): Widened {
  const [first] = nodes;
  if (!first) throw new RangeError("There is nothing to widen.");
  const refuse = (what: string, fix: string): Widened => {
    widening.report(first.path, `the variants differ here in ${what}, which a CRD cannot vary. ${fix}`);
    return { node: createNode(first.path, "refused"), branches: nodes.map(() => ({})) };
  };
  const differ = (read: (node: Node) => unknown) => nodes.some((node) => !same(read(node), read(first)));
  if (nodes.length === 1) return { node: { ...first }, branches: [{}] };
  if (nodes.some((node) => node.kind === "refused")) {
    return { node: createNode(first.path, "refused"), branches: nodes.map(() => ({})) };
  }
  const apart = "Make them the same, or give each variant a field of its own.";
  if (differ((node) => !!node.nullable)) return refuse("whether null is allowed", apart);
  if (differ((node) => [node.rules, node.list, !!node.immutable, node.overlay, !!node.embedded, !!node.implied])) {
    return refuse("their k8s checks, or in a check that needs CEL", apart);
  }

  const node = createNode(first.path, first.kind, {
    rules: [...first.rules],
    nullable: first.nullable,
    list: first.list,
    immutable: first.immutable,
    overlay: first.overlay,
    embedded: first.embedded,
    implied: first.implied,
    optional: nodes.some((each) => each.optional),
    default: differ((each) => each.default) ? undefined : first.default,
    description: nodes.find((each) => each.description)?.description,
    title: nodes.find((each) => each.title)?.title,
  });
  if (differ((each) => each.kind)) return widenTypes(nodes, node, widening) ?? refuse("type", apart);

  const branches = splitLimits(nodes, node);
  if (first.items) {
    const items = widen(
      nodes.map((each) => each.items ?? createNode(each.path, "refused")),
      widening,
    );
    node.items = items.node;
    for (const [index, branch] of items.branches.entries())
      if (!isEmpty(branch)) add(branches[index], { items: branch });
  }
  if (differ((each) => [each.unknownKeys === "keep", !!each.values])) {
    return refuse("what they do with other keys", "Make all of them loose objects, all records, or all plain objects.");
  }
  if (first.values) {
    const values = widen(
      nodes.map((each) => each.values ?? each),
      widening,
    );
    if (!values.branches.every(isEmpty)) return refuse("a record's values", apart);
    node.values = values.node;
  }
  node.unknownKeys = first.unknownKeys;
  if (nodes.some((each) => each.fields)) widenFields(nodes, node, branches, widening);
  return { node, branches };
}

function widenTypes(nodes: readonly Node[], shared: Node, widening: Widening): Widened | undefined {
  if (nodes.some((node) => node.kind === "any" || node.kind === "opaque")) return undefined;
  const numeric = nodes.every((node) => node.kind === "number" || node.kind === "integer");
  const kinds = [...new Set(nodes.map((node) => node.kind))];
  const branches: JsonSchema[] = [];
  const parts = kinds.map((kind) => {
    const group = nodes.filter((node) => node.kind === kind);
    const widened = widen(group, widening);
    for (const [index, node] of group.entries()) {
      const branch = { ...widened.branches[index] };
      constrain(branch, numeric ? {} : onlyTypeOf(kind, kinds));
      constrain(branch, shared.nullable ? nullableLimits(widened.node.limits) : widened.node.limits);
      if (kind === "integer" && kinds.includes("number")) constrain(branch, { multipleOf: 1 });
      if (branch.format === "int32") delete branch.format;
      branches[nodes.indexOf(node)] = branch;
    }
    return { ...widened.node, limits: {} };
  });
  const distinct = parts.filter((part) => !kinds.some((kind) => COVERED[kind]?.includes(part.kind)));
  const mixed = numeric ? createNode(shared.path, "number") : mixTypes(distinct, widening.report);
  const { kind, limits, fields, values, items } = mixed;
  return { node: { ...shared, kind, limits, fields, values, items }, branches };
}

function splitLimits(nodes: readonly Node[], shared: Node): JsonSchema[] {
  const branches = nodes.map((node): JsonSchema => ({ ...node.limits }));
  const groups = [
    ["minimum", "exclusiveMinimum"],
    ["maximum", "exclusiveMaximum"],
  ];
  for (const key of Object.keys(branches[0] ?? {})) {
    const keys = groups.find((group) => group.includes(key)) ?? [key];
    const read = (limits: JsonSchema) => keys.map((each) => Reflect.get(limits, each));
    if (!nodes.every((node) => same(read(node.limits), read(nodes[0]?.limits ?? {})))) continue;
    Reflect.set(shared.limits, key, Reflect.get(nodes[0]?.limits ?? {}, key));
    for (const branch of branches) Reflect.deleteProperty(branch, key);
  }
  // What all of them imply is kept too: it makes for better messages, and CEL's cost is reckoned from it.
  if (branches.every((branch) => branch.enum))
    shared.limits.enum = [...new Set(branches.flatMap((branch) => branch.enum))];
  for (const key of ["maxLength", "maxItems", "maxProperties"] as const) {
    const most = Math.max(...branches.map((branch) => branch[key] ?? Infinity));
    if (most < Infinity) shared.limits[key] = most;
  }
  for (const branch of branches) if (branch.format === "int32") delete branch.format;
  return shared.nullable ? branches.map(nullableLimits) : branches;
}

/** What one of the objects asks of the fields, beyond what all of them do. */
interface FieldLimits {
  properties: Map<string, JsonSchema>;
  required: string[];
  absent: string[];
}

function widenFields(nodes: readonly Node[], shared: Node, branches: JsonSchema[], widening: Widening): void {
  shared.fields = new Map();
  const extras = nodes.map((): FieldLimits => ({ properties: new Map(), required: [], absent: [] }));
  for (const name of new Set(nodes.flatMap((node) => [...(node.fields?.keys() ?? [])]))) {
    const having = nodes.flatMap((node) => node.fields?.get(name) ?? []);
    const { node: field, branches: own } = widen(having, widening);
    // A default would be stored on every variant, so decoding fills in the ones that only some have.
    if (having.length < nodes.length) Object.assign(field, { optional: true, default: undefined });
    shared.fields.set(name, field);
    let next = 0;
    for (const [index, node] of nodes.entries()) {
      const mine = node.fields?.get(name);
      const branch = mine && own[next++];
      if (branch && !isEmpty(branch)) extras[index]?.properties.set(name, branch);
      if (mine && !mine.optional && field.optional) extras[index]?.required.push(name);
      if (!mine && (widening.refusesOthers?.(node) ?? true)) extras[index]?.absent.push(name);
    }
  }
  for (const [index, { properties, required, absent }] of extras.entries()) {
    if (properties.size > 0) add(branches[index], { properties: Object.fromEntries(properties) });
    if (required.length > 0) add(branches[index], { required });
    for (const name of absent) add(branches[index], without(name, shared.fields.get(name)));
  }
}

/** The key is not there. The first form names it in the server's message, but the server skips it for a null. */
function without(name: string, field: Node | undefined): JsonSchema {
  if (!field?.nullable && !field?.overlay?.nullable) return { properties: { [name]: { not: {} } } };
  return { allOf: [{ not: { required: [name] } }] };
}

function add(branch: JsonSchema | undefined, more: JsonSchema): void {
  if (!branch) return;
  if (branch.properties && more.properties) branch.properties = { ...branch.properties, ...more.properties };
  else constrain(branch, more);
}
