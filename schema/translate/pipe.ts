import { createNode, type Node, type Report } from "./node.js";

/** The node for a pipe whose first side changes nothing, so that a value on the wire must pass both. */
export function pipeNode(from: Node, to: Node, accepts: (wire: unknown) => boolean, report: Report): Node {
  const { path, default: value } = from;
  if (value !== undefined && !accepts(structuredClone(value))) {
    report(path, "the default fails the schema that it is piped into. Change the default or the schema.");
  }
  return createNode(path, "intersection", {
    members: [from, to].map((side) => ({ ...side, default: undefined })),
    optional: from.optional && (to.optional || value !== undefined),
    default: value,
    rewritten: to.rewritten,
  });
}
