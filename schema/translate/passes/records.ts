import { predicatesOf } from "../cel/predicate.js";
import { COST } from "../cel/rule.js";
import { largestSize } from "../cel/size.js";
import { oneLine } from "../cel/syntax.js";
import type { Pass } from "../node.js";

/** Moves what a record asks of its keys into CEL, since a CRD has no keyword for them. */
export const lowerRecordKeys: Pass = (node, report) => {
  const { keys } = node;
  node.keys = undefined;
  if (node.values && node.fields?.size) {
    report(
      node.path,
      "a CRD object has named fields or typed other keys, never both. Move the other keys into a z.record() field, or use z.looseObject().",
    );
  }
  if (!keys || keys.kind === "refused") return;
  const plain = keys.kind === "string" && keys.rules.length === 0 && !keys.overlay && !keys.immutable;
  const predicates = plain ? predicatesOf(keys.limits, "string", "key") : undefined;
  if (!predicates) {
    report(
      node.path,
      "the server can check a record's keys only as strings, by length and pattern. Use z.string().regex() for the key, or k8s.rule() on the record.",
    );
    return;
  }
  for (const { cel, words, cost } of predicates) {
    node.rules.push({
      rule: `self.all(key, ${cel})`,
      message: oneLine(`each key must ${words}`),
      // The server takes a key's size to be 0.
      [COST]: (self) => 2 + largestSize(self) * (4 + cost(0)),
    });
  }
};
