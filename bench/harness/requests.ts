import type { Requests } from "../report/results.js";

/** The totals in the text of an API server's `/metrics`. Lists and watches are left out. */
export function countRequests(metrics: string): Requests {
  const totals = { reads: 0, writes: 0, leases: 0, events: 0 };
  for (const [, labels = "", count] of metrics.matchAll(/^apiserver_request_total\{(.*)\} (\S+)$/gm)) {
    const resource = /\bresource="(\w*)"/.exec(labels)?.[1];
    const verb = /\bverb="(\w*)"/.exec(labels)?.[1];
    if (verb === "LIST" || verb === "WATCH") continue;
    if (resource === "leases" || resource === "events") totals[resource] += Number(count);
    if (resource === "widgets" || resource === "deployments")
      totals[verb === "GET" ? "reads" : "writes"] += Number(count);
  }
  return totals;
}

export function requestsBetween(before: Requests, after: Requests): Requests {
  return {
    reads: after.reads - before.reads,
    writes: after.writes - before.writes,
    leases: after.leases - before.leases,
    events: after.events - before.events,
  };
}
