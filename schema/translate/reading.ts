import { createNode, type Node, type Report } from "./node.js";

/** Objects and lists inside one another. The deepest CRDs in common use have about 25 levels. */
export const MAX_DEPTH = 100;
const MAX_WRAPPED_DEPTH = 6 * MAX_DEPTH;
/** Several times what fits in a request. It stops a schema that doubles at each level. */
const MAX_NODES = 250_000;

/** One front end's walk over one schema. It ends on any input, however deep, wide or circular. */
export class Reading {
  readonly report: Report;
  /** Values are encoded too, as a status is. */
  readonly encoded: boolean;
  /** Each default as first read, and how to read it again. */
  readonly defaults: { path: string; first: unknown; read(): unknown }[] = [];
  readonly #open = new Map<object, string>();
  #depth = 0;
  #nodes = 0;
  #abandoned = false;

  constructor(report: Report, encoded: boolean) {
    this.report = report;
    this.encoded = encoded;
  }

  /** Reads a schema, unless it is inside itself. */
  enter(schema: object, path: string, read: () => Node): Node {
    if (this.#abandoned) return createNode(path, "refused");
    const start = this.#open.get(schema);
    if (start !== undefined) {
      return this.refuse(
        path,
        `the schema is recursive (this is ${start} again), and a CRD cannot be. Unroll it to a fixed depth, or use z.json() here.`,
      );
    }
    if (this.#open.size >= MAX_WRAPPED_DEPTH) return this.#tooDeep(path);
    if (++this.#nodes > MAX_NODES) {
      return this.#abandon(
        path,
        `the schema has over ${MAX_NODES} parts, more than a CRD can hold. Use z.json() for some.`,
      );
    }
    this.#open.set(schema, path);
    try {
      return read();
    } catch (error) {
      return this.refuse(path, `reading the schema threw: ${error instanceof Error ? error.message : String(error)}`);
    } finally {
      this.#open.delete(schema);
    }
  }

  /** Reads a field, an item or a map's value. */
  below(path: string, read: () => Node): Node {
    if (this.#depth >= MAX_DEPTH) return this.#tooDeep(path);
    this.#depth++;
    try {
      return read();
    } finally {
      this.#depth--;
    }
  }

  refuse(path: string, message: string): Node {
    this.report(path, message);
    return createNode(path, "refused");
  }

  #tooDeep(path: string): Node {
    return this.#abandon(
      path,
      `the schema is nested too deeply (the limit is ${MAX_DEPTH} levels), or is recursive. Flatten it, or use z.json() for the deep part.`,
    );
  }

  #abandon(path: string, message: string): Node {
    if (!this.#abandoned) this.report(path, message);
    this.#abandoned = true;
    return createNode(path, "refused");
  }
}
