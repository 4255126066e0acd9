import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { isPlainObject } from "../../../schema/json.js";
import { causeOf, UsageError } from "../usage-error.js";
import { type ParsedDocument, parseDocuments } from "./parse-documents.js";
import { labelOf, readText } from "./read-text.js";

/** One object of a file. Nothing about its fields has been checked. */
export interface Manifest extends ParsedDocument {
  readonly value: Readonly<Record<string, unknown>>;
}

/** Reads the objects of a YAML or JSON file, of those directly in a folder, or of stdin for `-`. Lists are unpacked. */
export async function readManifests(path: string): Promise<Manifest[]> {
  const manifests: Manifest[] = [];
  for (const file of filesAt(path)) {
    for (const document of parseDocuments(await readText(file), labelOf(file))) {
      for (const value of objectsIn(document.value)) manifests.push({ ...document, value });
    }
  }
  return manifests;
}

function filesAt(path: string): string[] {
  try {
    if (path === "-" || !statSync(path).isDirectory()) return [path];
    const names = readdirSync(path).filter((name) => /^[^.].*\.(ya?ml|json)$/i.test(name));
    return names.sort().map((name) => join(path, name));
  } catch (cause) {
    throw new UsageError(`cannot read ${path}: ${causeOf(cause)}.`, { cause });
  }
}

function objectsIn(value: unknown): Record<string, unknown>[] {
  if (Array.isArray(value)) return value.flatMap(objectsIn);
  if (!isPlainObject(value)) return [];
  const { apiVersion, kind, items } = value;
  if (typeof kind !== "string" || !kind.endsWith("List") || !Array.isArray(items)) return [value];
  // The server leaves apiVersion and kind off the items of a typed list.
  const implied = kind === "List" ? {} : { apiVersion, kind: kind.slice(0, -"List".length) };
  return objectsIn(items).map((item) => ({ ...implied, ...item }));
}
