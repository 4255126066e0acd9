import { z } from "zod";
import { cannotEnforce, type Node, someNode } from "../node.js";
import { pipeNode } from "../pipe.js";
import type { Reading } from "../reading.js";
import { CHECK_AFTER_REWRITE, ONE_WAY_STATUS } from "../refusals.js";
import { canFail, checksOf } from "./checks.js";

type Schema = z.core.$ZodType;

/** A pipe, a transform or a codec. The CRD describes its wire side. */
export function readPipe(def: z.core.$ZodPipeDef, read: (schema: Schema) => Node, reading: Reading): Node {
  const node = read(def.in);
  const isCodec = def.reverseTransform !== undefined;
  const isTransform = def.out._zod.def.type === "transform";
  if (node.kind === "refused") return node;
  if (isTransform && reading.encoded) reading.report(node.path, ONE_WAY_STATUS);

  if (!isCodec && !isTransform && !someNode(node, (part) => part.rewritten === true)) {
    return pipeNode(node, read(def.out), (wire) => z.safeParse(def.out, wire).success, reading.report);
  }

  if (isCodec && isStringBool(def)) {
    cannotEnforce(node, "z.stringbool() keeps its list of words in JavaScript (z.boolean() needs none)");
  } else if (canRefuse(def.out, def.in._zod.values !== undefined, new Set())) cannotEnforce(node, CHECK_AFTER_REWRITE);
  node.rewritten = true;
  return node;
}

function isStringBool(def: z.core.$ZodPipeDef): boolean {
  if (def.in._zod.def.type !== "string" || def.out._zod.def.type !== "boolean" || checksOf(def.in).length > 0)
    return false;
  const payload = { value: "\0", issues: [] };
  def.transform?.(payload.value, payload);
  return payload.issues.length > 0;
}

/** Whether the decoded side asks for more than a type. Being a whole number counts as part of the type. */
function canRefuse(schema: Schema, finiteInput: boolean, seen: Set<Schema>): boolean {
  if (seen.has(schema)) return false;
  seen.add(schema);
  const { def } = schema._zod;
  if (checksOf(schema).some((check) => canFail(check) && check.format !== "safeint")) return true;
  if (def.type === "enum" || def.type === "literal") return !finiteInput;
  const parts = Object.entries(def).flatMap(([key, value]: [string, unknown]) => {
    if (key === "checks") return [];
    return key === "shape" ? Object.values(value ?? {}) : [value].flat();
  });
  return parts.some((part) => isSchema(part) && canRefuse(part, finiteInput, seen));
}

export function isSchema(value: unknown): value is Schema {
  return typeof value === "object" && value !== null && "_zod" in value;
}
