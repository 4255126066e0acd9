import { type Expression, partsOf, type Shape } from "./expression.js";

/** Calls and values, not counting descriptions, above which a shape is worth a name if it repeats; if it does not. */
const WORTH_SHARING = 8;
const WORTH_SETTING_APART = 24;
/** About what a field's type takes in a declaration, and half the length past which TypeScript refuses to emit one. */
const FIELD_LENGTH = 60;
const LONGEST_TYPE = 500_000;
/** Objects and lists inside one another whose Zod type TypeScript can still work out in one go, with room to spare. */
const DEEPEST_TYPE = 12;

/** A shape that gets a name. */
export interface Constant {
  readonly shape: Shape;
  /** Its type needs a name too, to keep declarations short. */
  readonly sealed: boolean;
  /** TypeScript must work its type out here, since from the top that would be too deep. */
  readonly settled: boolean;
}

/** The shapes that get a name, each after those that it uses: what repeats, and objects too large to read in place. */
export function constantsOf(roots: readonly Expression[]): Constant[] {
  const uses = new Map<Shape, number>();
  const ordered: Shape[] = [];
  const visit = (expression: Expression): void => {
    const before = expression.kind === "shape" ? (uses.get(expression) ?? 0) : 0;
    if (expression.kind === "shape") uses.set(expression, before + 1);
    if (before > 0) return;
    partsOf(expression).forEach(visit);
    if (expression.kind === "shape") ordered.push(expression);
  };
  roots.forEach(visit);

  // A shape that only one other builds on is named as that one.
  const absorbed = new Set(ordered.map(({ body }) => baseOf(body)).filter((base) => base && uses.get(base) === 1));
  const hasFields = (expression: Expression): boolean => {
    if (expression.kind === "shape") return absorbed.has(expression) && hasFields(expression.body);
    if (expression.kind !== "call") return false;
    return (
      expression.args.some((arg) => arg.kind === "object" && arg.entries.length > 0) || hasFields(expression.target)
    );
  };

  const named = new Set<Shape>();
  const sizes = new Map<Shape, number>();
  for (const shape of ordered) {
    const size = sizeOf(shape.body, sizes);
    const fields = hasFields(shape.body) && !absorbed.has(shape);
    const shared = (uses.get(shape) ?? 0) > 1 && (fields || size > WORTH_SHARING);
    const topLevel = shape.places.some((place) => place.length === 2);
    if (shape.label || shared || (fields && (topLevel || size > WORTH_SETTING_APART))) named.add(shape);
    sizes.set(shape, named.has(shape) ? 1 : size);
  }
  const sealed = tooLongToRepeat(named, roots);
  const heights = new Map<Expression, number>();
  for (const shape of ordered) heights.set(shape, heightOf(shape.body, heights));
  const deep = roots.some((root) => heightOf(root, heights) > DEEPEST_TYPE);
  const settles = (shape: Shape): boolean => deep && (heights.get(shape) ?? 0) > 2;
  return [...named].map((shape) => ({ shape, sealed: sealed.has(shape), settled: settles(shape) }));
}

function heightOf(expression: Expression, known: ReadonlyMap<Expression, number>): number {
  if (expression.kind === "shape") return known.get(expression) ?? 0;
  const nests = expression.kind === "call" && /^(array|record|object|looseObject)$/.test(expression.method);
  return Number(nests) + partsOf(expression).reduce((most, part) => Math.max(most, heightOf(part, known)), 0);
}

/** A declaration writes out the type of each constant that it uses. These are the largest, until each one fits. */
function tooLongToRepeat(named: ReadonlySet<Shape>, roots: readonly Expression[]): Set<Shape> {
  const sealed = new Set<Shape>();
  const lengths = new Map<Expression, number>();
  for (const declared of [...named, ...roots]) {
    let length = 0;
    const used = new Map<Shape, number>();
    const measure = (expression: Expression): void => {
      if (expression.kind === "shape" && named.has(expression)) {
        const part = sealed.has(expression) ? 0 : (lengths.get(expression) ?? 0);
        used.set(expression, (used.get(expression) ?? 0) + part);
        length += part;
        return;
      }
      if (expression.kind === "object") for (const [key] of expression.entries) length += key.length + FIELD_LENGTH;
      partsOf(expression).forEach(measure);
    };
    partsOf(declared).forEach(measure);
    for (const [shape, share] of [...used].sort(([, a], [, b]) => b - a)) {
      if (length <= LONGEST_TYPE || share === 0) break;
      sealed.add(shape);
      length -= share;
    }
    lengths.set(declared, length);
  }
  return sealed;
}

function baseOf(expression: Expression): Shape | undefined {
  if (expression.kind === "call") return baseOf(expression.target);
  return expression.kind === "shape" ? expression : undefined;
}

function sizeOf(expression: Expression, known: ReadonlyMap<Shape, number>): number {
  switch (expression.kind) {
    case "shape":
      return known.get(expression) ?? 1;
    case "library":
      return 0;
    case "regex":
      return 1 + expression.source.length / 8;
    case "data":
      return JSON.stringify(expression.value).length / 8;
    default:
      if (expression.kind === "call" && expression.method === "describe") return sizeOf(expression.target, known);
      return partsOf(expression).reduce((sum, part) => sum + sizeOf(part, known), 1);
  }
}
