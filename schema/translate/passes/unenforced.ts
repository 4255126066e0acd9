import type { Pass } from "../node.js";

/** Refuses the checks that the server cannot run, unless the node says that the controller alone runs them. */
export const refuseUnenforced: Pass = (node, report) => {
  for (const what of node.controllerOnly || !node.unenforced ? [] : new Set(node.unenforced)) {
    const rewrite = what.startsWith("the pattern") ? "Rewrite it, say" : "Say";
    report(
      node.path,
      `${what}, which Kubernetes does not support. ${rewrite} it in CEL with k8s.rule(), or add .check(k8s.controllerOnly()) to check it in the controller alone.`,
    );
  }
  node.unenforced = undefined;
  node.controllerOnly = undefined;
  if (node.kind === "opaque" && !node.overlay) {
    report(
      node.path,
      "z.custom() and z.instanceof() do not say what is on the wire. Add .check(k8s.openapi({ type: … })), or use a typed schema with k8s.rule() or k8s.controllerOnly().",
    );
    node.kind = "refused";
  }
};
