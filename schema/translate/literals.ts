import { createNode, type Node } from "./node.js";
import type { Reading } from "./reading.js";

/** The node for a fixed set of values, of one type or several. */
export function literalsNode(values: readonly unknown[], path: string, reading: Reading): Node {
  const byType = new Map<Node["kind"], unknown[]>();
  for (const value of new Set(values)) {
    if (value === undefined) continue;
    const kind = value === null ? "null" : typeof value;
    if (kind !== "null" && kind !== "string" && kind !== "boolean" && !(kind === "number" && Number.isFinite(value))) {
      return reading.refuse(
        path,
        `JSON has no such value as the ${kind} ${String(value)}. Use a string or a finite number.`,
      );
    }
    const group = byType.get(kind) ?? [];
    group.push(value);
    byType.set(kind, group);
  }
  const members = Array.from(byType, ([kind, group]) => {
    const whole = kind === "number" && group.every(Number.isSafeInteger);
    return createNode(path, whole ? "integer" : kind, kind === "null" ? {} : { limits: { enum: group } });
  });
  const node = members.length > 1 ? createNode(path, "union", { members }) : (members[0] ?? createNode(path, "never"));
  if (values.includes(undefined)) node.optional = true;
  return node;
}
