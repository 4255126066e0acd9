// The front end for zod/v3. zod-to-json-schema renders the scalars' checks. The structure is read here, because that
// library drops refinements in silence and gives `{}` for what it does not know.
import type * as v3 from "zod/v3";
import { isPlainObject } from "../../json.js";
import { setDefault } from "../default-value.js";
import { constrain } from "../limits.js";
import { literalsNode } from "../literals.js";
import { cannotEnforce, createNode, type Node, pathTo, someNode } from "../node.js";
import { pipeNode } from "../pipe.js";
import type { Reading } from "../reading.js";
import { CHECK_AFTER_REWRITE, ONE_WAY_STATUS, REFINEMENT, REFUSED_TYPES, unknownKind } from "../refusals.js";
import { readNumber, readString } from "./scalars.js";

type Schema = v3.ZodTypeAny;

export function isZod3(value: unknown): value is Schema {
  return (
    typeof value === "object" &&
    value !== null &&
    !("_zod" in value) &&
    "_def" in value &&
    isPlainObject(value._def) &&
    typeof value._def.typeName === "string"
  );
}

export function readZod3(schema: unknown, path: string, reading: Reading): Node {
  if (!isZod3(schema)) {
    return reading.refuse(
      path,
      "this is not a zod/v3 schema, and is inside one. The k8s schemas need Zod 4 around them.",
    );
  }
  return reading.enter(schema, path, () => {
    const node = readType(schema, path, reading);
    if (schema.description !== undefined) node.description = schema.description;
    for (const what of node.unenforced ?? []) {
      reading.report(
        path,
        `${what}, which Kubernetes does not support. Remove it, or move to Zod 4, where k8s.rule() says it in CEL and k8s.controllerOnly() leaves it to the controller.`,
      );
    }
    node.unenforced = undefined;
    return node;
  });
}

function readType(schema: Schema, path: string, reading: Reading): Node {
  const def = schema._def;
  const type = def.typeName.replace(/^Zod/, "").toLowerCase();
  const here = (inner: Schema) => readZod3(inner, path, reading);
  const below = (inner: Schema, at: string) => reading.below(at, () => readZod3(inner, at, reading));
  const refusal = REFUSED_TYPES.get(type) ?? REFUSED_TYPES.get(def.coerce ? "coerce" : def.effect?.type);
  if (refusal) return reading.refuse(path, refusal);

  switch (type) {
    case "string":
      return readString(schema as v3.ZodString, path, reading.report);
    case "number":
      return readNumber(schema as v3.ZodNumber, path, reading.report);
    case "boolean":
    case "null":
    case "never":
      return createNode(path, type);
    case "undefined":
    case "void":
      return createNode(path, "never", { optional: true });
    case "any":
    case "unknown":
      return createNode(path, "any", { nullable: true, optional: true });
    case "literal":
      return literalsNode([def.value], path, reading);
    case "enum":
      return literalsNode(def.values, path, reading);
    case "nativeenum":
      return literalsNode(
        Object.values(def.values).filter((value) => schema.safeParse(value).success),
        path,
        reading,
      );
    case "array": {
      const node = createNode(path, "array", { items: below(def.type, `${path}[]`) });
      for (const bound of [def.minLength, def.exactLength])
        if (bound) constrain(node.limits, { minItems: bound.value });
      for (const bound of [def.maxLength, def.exactLength])
        if (bound) constrain(node.limits, { maxItems: bound.value });
      return node;
    }
    case "tuple": {
      const items: Schema[] = def.items;
      // Zod 3 wants every position there, even an optional one.
      const positions = items.map((item, index) => ({
        ...below(item, `${path}[${index}]`),
        optional: false,
        default: undefined,
      }));
      return createNode(path, "array", { positions, items: def.rest ? below(def.rest, `${path}[]`) : undefined });
    }
    case "object": {
      const fields = new Map(
        Object.entries<Schema>(def.shape()).map(([name, field]) => [name, below(field, pathTo(path, name))]),
      );
      if (def.catchall._def.typeName !== "ZodNever") {
        return createNode(path, "object", { fields, values: below(def.catchall, `${path}.*`) });
      }
      const unknownKeys =
        def.unknownKeys === "passthrough" ? "keep" : def.unknownKeys === "strict" ? "refuse" : "strip";
      return createNode(path, "object", { fields, unknownKeys });
    }
    case "record": {
      const keys = here(def.keyType);
      if (keys.kind !== "string" || !keys.limits.enum) {
        return createNode(path, "object", { keys, values: below(def.valueType, `${path}.*`) });
      }
      // In Zod 3 any of an enum's keys may be left out.
      const field = (name: string): Node => ({
        ...below(def.valueType, pathTo(path, name)),
        optional: true,
        default: undefined,
      });
      const fields = new Map(keys.limits.enum.map((name) => [String(name), field(String(name))]));
      return createNode(path, "object", { fields, unknownKeys: "refuse" });
    }
    case "union":
    case "discriminatedunion":
      return createNode(path, "union", {
        members: Array.from<Schema>(def.options).map(here),
        discriminator: def.discriminator,
      });
    case "intersection": {
      const members = [here(def.left), here(def.right)];
      return createNode(path, "intersection", { members, optional: members.every((member) => member.optional) });
    }
    case "optional":
      // In Zod 3 an optional hides the default inside it.
      return { ...here(def.innerType), optional: true, default: undefined };
    case "nullable":
      return { ...here(def.innerType), nullable: true };
    case "readonly":
      return here(def.innerType);
    case "branded":
      return here(def.type);
    case "lazy":
      return here(def.getter());
    case "default": {
      const node = here(def.innerType);
      setDefault(node, { read: def.defaultValue, parse: (wire) => def.innerType.safeParse(wire) }, reading);
      return node;
    }
    case "effects":
      return readEffect(here(def.schema), def.effect.type, reading);
    case "pipeline":
      return readPipeline(here(def.in), def.out, reading);
    default:
      return reading.refuse(path, unknownKind("type", def.typeName));
  }
}

function readEffect(node: Node, effect: string, reading: Reading): Node {
  if (effect === "refinement") cannotEnforce(node, REFINEMENT);
  else if (effect !== "transform") reading.report(node.path, unknownKind("effect", effect));
  else if (reading.encoded) reading.report(node.path, ONE_WAY_STATUS);
  else node.rewritten = true;
  return node;
}

function readPipeline(from: Node, out: Schema, reading: Reading): Node {
  if (someNode(from, (part) => part.rewritten === true)) {
    cannotEnforce(from, CHECK_AFTER_REWRITE);
    return from;
  }
  return pipeNode(from, readZod3(out, from.path, reading), (wire) => out.safeParse(wire).success, reading.report);
}
