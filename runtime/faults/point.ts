const WRITE_VERBS: Readonly<Record<string, string>> = { POST: "create", PUT: "update", PATCH: "patch" };

/** A request as the API server's authorizer sees it. */
export interface RequestInfo {
  /** `<plural>[.<group>][/<subresource>]`, or the path when it is no resource. */
  target: string;
  verb: string;
  /** Whether it addresses one object itself, not a collection or a subresource. */
  wholeObject: boolean;
}

export function requestInfo(method: string, pathAndQuery: string): RequestInfo {
  const [path = "", query = ""] = pathAndQuery.split("?", 2);
  const [, group, rest] = /^\/(?:api|apis\/([^/]+))\/[^/]+\/(.*[^/])\/*$/.exec(path) ?? [];
  if (rest === undefined) return { target: path, verb: method.toLowerCase(), wholeObject: false };

  const [plural, name, subresource] = belowNamespace(rest.split("/"));
  const watching = /(?:^|&)watch=(?:true|1)(?:&|$)/.test(query);
  return {
    target: `${plural}${group ? `.${group}` : ""}${subresource ? `/${subresource}` : ""}`,
    verb: verbOf(method, name !== undefined, watching),
    wholeObject: name !== undefined && subresource === undefined,
  };
}

export function pointOf({ target, verb }: RequestInfo): string {
  return `kube:${target}:${verb}`;
}

// `namespaces/x/status` is a Namespace's subresource; `namespaces/x/pods` is a collection inside it.
function belowNamespace(parts: string[]): string[] {
  const inside = parts[0] === "namespaces" && parts.length > 2 && parts[2] !== "status" && parts[2] !== "finalize";
  return inside ? parts.slice(2) : parts;
}

function verbOf(method: string, named: boolean, watching: boolean): string {
  if (method === "DELETE") return named ? "delete" : "deletecollection";
  return WRITE_VERBS[method] ?? (named ? "get" : watching ? "watch" : "list");
}
