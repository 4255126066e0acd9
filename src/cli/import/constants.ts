import { type Expression, partsOf, type Shape } from "./expression.js";

/** Calls and values, not counting descriptions, above which a shape is worth a name if it repeats; if it does not. */
const WORTH_SHARING = 8;
const WORTH_SETTING_APART = 24;
/** Above this, written out in full, a type nears the length at which TypeScript refuses to emit a declaration. */
const TOO_LONG_TO_DECLARE = 20_000;

/** A shape that gets a name. */
export interface Constant {
  readonly shape: Shape;
  /** Its type needs a name too, to keep declarations short. */
  readonly sealed: boolean;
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

  const constants: Constant[] = [];
  const [inPlace, declared] = [new Map<Shape, number>(), new Map<Shape, number>()];
  for (const shape of ordered) {
    const size = sizeOf(shape.body, inPlace);
    const wholeSize = sizeOf(shape.body, declared);
    const fields = hasFields(shape.body) && !absorbed.has(shape);
    const sealed = fields && wholeSize > TOO_LONG_TO_DECLARE;
    const shared = (uses.get(shape) ?? 0) > 1 && (fields || shape.label !== undefined || size > WORTH_SHARING);
    const topLevel = shape.places.some((place) => place.length === 2);
    const named = sealed || shared || (fields && (topLevel || size > WORTH_SETTING_APART));
    if (named) constants.push({ shape, sealed });
    inPlace.set(shape, named ? 1 : size);
    declared.set(shape, sealed ? 1 : wholeSize);
  }
  return constants;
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
