import { isAlias, isMap, isScalar, isSeq, type ParsedNode, type Scalar, type YAMLMap } from "yaml";
import { UsageError } from "../usage-error.js";
import { LIMITS } from "./limits.js";
import { plainScalar } from "./plain-scalar.js";

/** A value, with what it would cost to write out, so that an alias is charged without being expanded. */
interface Measured {
  readonly value: unknown;
  readonly size: number;
  readonly height: number;
}

/** Keys of a CRD under which a boolean can never be meant. */
const TEXT_KEYS = new Set(["required", "description", "title", "name", "shortNames", "x-kubernetes-list-map-keys"]);
const VALUE_KEYS = new Set(["enum", "default", "example"]);

/** Turns the documents of one file into JSON values as kubectl would, within one budget for their aliases. */
export class ValueReader {
  readonly #place: (offset: number) => string;
  readonly #anchors = new Map<string, Measured>();
  #warnings: string[] = [];
  #aliased = 0;

  constructor(place: (offset: number) => string) {
    this.#place = place;
  }

  /** The value of one document. Aliases share their anchor's value, so treat it as read-only. */
  read(root: ParsedNode | null): { value: unknown; warnings: string[] } {
    this.#anchors.clear();
    this.#warnings = [];
    return { value: this.#node(root, false).value, warnings: this.#warnings };
  }

  #node(node: ParsedNode | null, wantsText: boolean): Measured {
    if (node === null) return { value: null, size: 1, height: 0 };
    if (isAlias(node)) {
      const target = this.#anchors.get(node.source);
      if (!target) throw this.#refuse(node, `the alias *${node.source} is circular, or has no anchor before it.`);
      this.#aliased += target.size;
      if (this.#aliased <= LIMITS.aliasedValues) return target;
      throw this.#refuse(node, `YAML aliases expand to too much: the limit is ${LIMITS.aliasedValues} values.`);
    }
    if (node.anchor) this.#anchors.delete(node.anchor);
    let result: Measured;
    if (isMap(node)) result = this.#map(node);
    else if (isSeq(node)) {
      const items = node.items.map((item) => this.#node(item, wantsText));
      result = collection(
        items.map(({ value }) => value),
        items,
      );
    } else result = { value: this.#scalar(node, wantsText), size: 1 + node.source.length / 100, height: 0 };
    if (result.height > LIMITS.depth) {
      throw this.#refuse(node, `nested too deeply: the depth limit is ${LIMITS.depth} levels.`);
    }
    if (node.anchor) this.#anchors.set(node.anchor, result);
    return result;
  }

  #map(node: YAMLMap.Parsed): Measured {
    const own = new Map<string, unknown>();
    const merged = new Map<string, unknown>();
    const parts: Measured[] = [];
    const type: unknown = node.get("type");
    for (const { key, value } of node.items) {
      const { value: name, size } = this.#node(key, true);
      if (typeof name === "object" && name !== null) throw this.#refuse(node, "a key must be text.");
      const text = isScalar(key) ? key.source : String(name);
      const part = this.#node(value, TEXT_KEYS.has(text) || (type === "string" && VALUE_KEYS.has(text)));
      parts.push({ ...part, size: part.size + size - 1 });
      if (text === "<<" && isScalar(key) && key.type === "PLAIN") {
        for (const source of [part.value].flat()) {
          if (typeof source !== "object" || source === null) throw this.#refuse(key, "<< can only merge maps.");
          for (const [field, inherited] of Object.entries(source)) if (!merged.has(field)) merged.set(field, inherited);
        }
      } else if (own.has(text)) {
        throw this.#refuse(key, `duplicate key ${JSON.stringify(text)}. Is a --- missing between two documents?`);
      } else own.set(text, part.value);
    }
    return collection(Object.fromEntries([...merged, ...own]), parts);
  }

  #scalar(node: Scalar.Parsed, wantsText: boolean): unknown {
    const tag = node.tag?.replace("tag:yaml.org,2002:", "");
    if (tag === "binary") return Buffer.from(node.source, "base64").toString();
    if (tag === undefined ? node.type !== "PLAIN" : !/^(int|float|bool|null)$/.test(tag)) return node.source;
    const value = plainScalar(node.source);
    if (typeof value !== "boolean" || !wantsText || /^(true|false)$/i.test(node.source)) return value;
    this.#warnings.push(
      `${this.#place(node.range[0])}: read ${node.source} as text. kubectl reads it as ${value}, so put it in quotes.`,
    );
    return node.source;
  }

  #refuse(node: ParsedNode, cause: string): UsageError {
    return new UsageError(`${this.#place(node.range[0])}: ${cause}`);
  }
}

function collection(value: unknown, parts: readonly Measured[]): Measured {
  return {
    value,
    size: parts.reduce((sum, part) => sum + part.size, 1),
    height: 1 + parts.reduce((most, part) => Math.max(most, part.height), 0),
  };
}
