// A CRD names one type for a place, or none. With none, each keyword still judges only values of its own type, so
// bounds that nothing meets rule a type out.
import type { JsonSchema } from "../json-schema.js";
import { addBranch, constrain, isEmpty } from "../limits.js";
import { createNode, type Kind, type Node, type Report, someNode } from "../node.js";
import { quote } from "../regex/code-points.js";

const RULED_OUT: Partial<Record<Kind, JsonSchema>> = {
  string: { minLength: 1, maxLength: 0 },
  number: { minimum: 1, maximum: 0 },
  boolean: { not: { enum: [true, false] } },
  array: { minItems: 1, maxItems: 0 },
  object: { minProperties: 1, maxProperties: 0 },
};

/** One node for parts that each have a type of their own. */
export function mixTypes(parts: readonly Node[], report: Report): Node {
  const kinds = parts.map((part) => part.kind);
  const path = parts[0]?.path ?? "";
  const families = kinds.flatMap(familiesOf);
  if (new Set(families).size < families.length || kinds.includes("any") || kinds.includes("opaque")) {
    report(
      path,
      "the members of this union overlap in type, and one has several types or none. List each type once, in one union.",
    );
    return createNode(path, "refused");
  }
  if (
    parts.some(
      (part) =>
        someNode(part, (node) => node.rules.length > 0 || !!node.immutable || !!node.list) ||
        part.overlay ||
        part.embedded,
    )
  ) {
    report(
      path,
      "a union of different types has no type in a CRD, so a member cannot have a k8s check or a check that needs CEL. Give each type a field of its own.",
    );
    return createNode(path, "refused");
  }

  const intOrString = families.toSorted().join() === "number,string" && !kinds.includes("number");
  const node = createNode(path, intOrString ? "int-or-string" : "any");
  for (const part of parts) {
    constrain(node.limits, forOwnType(part));
    if (!intOrString && (part.kind === "integer" || part.kind === "int-or-string"))
      constrain(node.limits, { multipleOf: 1 });
    node.fields ??= part.fields;
    node.values ??= part.values;
    node.items ??= part.items;
  }
  if (!intOrString) addBranch(node.limits, allBut(families, Object.keys(RULED_OUT) as Kind[]));
  return node;
}

/** Of these kinds, lets only one through. */
export function onlyTypeOf(kind: Kind, among: readonly Kind[]): JsonSchema {
  const others = allBut(familiesOf(kind), among.flatMap(familiesOf));
  return isEmpty(others) ? {} : { allOf: [others] };
}

function allBut(kept: readonly Kind[], among: readonly Kind[]): JsonSchema {
  return Object.assign({}, ...among.filter((kind) => !kept.includes(kind)).map((kind) => RULED_OUT[kind]));
}

function familiesOf(kind: Kind): Kind[] {
  if (kind === "int-or-string") return ["number", "string"];
  return [kind === "integer" ? "number" : kind];
}

/** A part's limits, rewritten so that a value of another type passes them. */
function forOwnType({ kind, limits: all }: Node): JsonSchema {
  const limits = { ...all };
  if (limits.format === "int32") delete limits.format;
  if (kind === "string" && limits.enum) {
    const pattern = `^(${limits.enum.map((value) => quote(String(value))).join("|")})$`;
    delete limits.enum;
    constrain(limits, { pattern });
  }
  if (!/"(enum|not|oneOf|format)":/.test(JSON.stringify(limits))) return limits;
  return { anyOf: [limits, allBut([], familiesOf(kind))] };
}
