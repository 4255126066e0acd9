import type { Schema } from "../crds/crd-model.js";

/** The keywords of one node that no Zod has been written for yet. What is never taken goes into `k8s.openapi()`. */
export class Keywords {
  readonly rest: Schema;

  constructor(node: Schema) {
    this.rest = { ...node };
  }

  /** Removes the keyword and returns its value, if it is there and passes the test. */
  take<Key extends keyof Schema>(
    key: Key,
    test: (value: NonNullable<Schema[Key]>) => boolean = () => true,
  ): Schema[Key] | undefined {
    const value = this.rest[key];
    if (value === undefined || value === null || !test(value)) return undefined;
    delete this.rest[key];
    return value;
  }

  /** Makes the CRD have exactly this, whatever the Zod gives. `undefined` removes the keyword. */
  pin<Key extends keyof Schema>(key: Key, value: Schema[Key]): void {
    this.rest[key] = value;
  }
}
