import { dirname, resolve } from "node:path";
import { parseDocument } from "yaml";
import { isRecord } from "../../../schema/json.js";
import { textOf } from "../json.js";

/** A cluster, a user or a context. Its relative paths start from the folder of the file that it came from. */
export interface Entry {
  readonly name: string;
  readonly fields: Record<string, unknown>;
  readonly folder: string;
}

export interface KubeconfigFile {
  readonly path: string;
  readonly text: string;
}

export interface Selection {
  readonly cluster: Entry;
  readonly user: Entry | undefined;
  readonly namespace: string | undefined;
}

type Section = "cluster" | "user" | "context";

/** Merges the files as kubectl does, where the first to give a name or a current context wins, and picks a context. */
export function selectContext(files: readonly KubeconfigFile[], wanted: string | undefined): Selection {
  const configs = files.map((file) => ({ config: parse(file), folder: dirname(resolve(file.path)) }));
  const where = `The kubeconfig ${files.map((file) => file.path).join(", ")}`;
  const entriesOf = (section: Section): Entry[] =>
    configs.flatMap(({ config, folder }) => {
      const list = config[`${section}s`];
      return (Array.isArray(list) ? list : []).filter(isRecord).map((item) => {
        const fields = item[section];
        return { name: String(item.name), fields: isRecord(fields) ? fields : {}, folder };
      });
    });
  const namesOf = (section: Section): string =>
    [...new Set(entriesOf(section).map((entry) => entry.name))].join(", ") || "none";
  const find = (section: Section, name: string): Entry => {
    const entry = entriesOf(section).find((each) => each.name === name);
    if (!entry) throw new Error(`${where} has no ${section} "${name}". It has: ${namesOf(section)}.`);
    return entry;
  };

  const name = wanted ?? configs.map(({ config }) => nameOf(config["current-context"])).find(Boolean);
  if (name === undefined) {
    throw new Error(`${where} has no current-context. Set one, or pass \`context\`. It has: ${namesOf("context")}.`);
  }
  const { fields } = find("context", name);
  const user = nameOf(fields.user);
  return {
    cluster: find("cluster", nameOf(fields.cluster) ?? ""),
    user: user === undefined ? undefined : find("user", user),
    namespace: nameOf(fields.namespace),
  };
}

export function nameOf(value: unknown): string | undefined {
  return typeof value === "number" ? String(value) : textOf(value);
}

function parse({ path, text }: KubeconfigFile): Record<string, unknown> {
  const document = parseDocument(text, { merge: true, uniqueKeys: false, logLevel: "error" });
  // The parser's own message quotes the line, which may hold a token.
  const [error] = document.errors;
  if (error)
    throw new Error(`The kubeconfig ${path} is not valid YAML: ${error.code} at line ${error.linePos?.[0].line}.`);
  const config: unknown = document.toJS() ?? {};
  if (!isRecord(config))
    throw new Error(`The kubeconfig ${path} must be a YAML mapping of clusters, users and contexts.`);
  return config;
}
