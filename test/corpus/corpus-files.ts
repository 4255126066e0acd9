import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseAllDocuments } from "yaml";

/** A document of the corpus, read without the reader that is under test. */
export interface Sample<Value> {
  readonly file: string;
  readonly value: Value;
}

/** What the check needs to know of an object. */
export interface SampleObject {
  readonly apiVersion: string;
  readonly kind: string;
}

/** The folders that have a `crds` folder: the given one, or those directly inside it. */
export function projectsIn(corpus: string): string[] {
  const folders = [
    corpus,
    ...readdirSync(corpus)
      .sort()
      .map((name) => join(corpus, name)),
  ];
  return folders.filter((folder) => existsSync(join(folder, "crds")));
}

/** The documents of every YAML or JSON file in the folder, which need not exist. */
export function samplesIn<Value extends SampleObject>(folder: string): Sample<Value>[] {
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => /\.(ya?ml|json)$/.test(name)) : [];
  return names.sort().flatMap((name) => {
    const file = join(folder, name);
    const documents = parseAllDocuments(readFileSync(file, "utf8"), { merge: true });
    const [error] = documents.flatMap(({ errors }) => errors);
    if (error) throw new Error(`${file}: ${error.message}`);
    return documents.flatMap((document) => document.toJS() ?? []).map((value: Value) => ({ file, value }));
  });
}
