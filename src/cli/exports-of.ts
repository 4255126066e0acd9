import { isPlainObject } from "../../schema/json.js";

/** The distinct exported values that pass the test, those directly inside an exported array or object included. */
export function exportsOf<T>(module: Record<string, unknown>, test: (value: unknown) => value is T): T[] {
  const values = Object.values(module);
  const grouped = values.flatMap((value) => (isPlainObject(value) && !test(value) ? Object.values(value) : []));
  return [...new Set([...values, ...grouped].flat().filter(test))];
}
