/** The distinct exported values that pass the test, those inside an exported array or default object included. */
export function exportsOf<T>(module: Record<string, unknown>, test: (value: unknown) => value is T): T[] {
  const { default: fallback } = module;
  const grouped = typeof fallback === "object" && fallback !== null && !test(fallback) ? Object.values(fallback) : [];
  return [...new Set([...Object.values(module), ...grouped].flat().filter(test))];
}
