import type { Shape } from "./expression.js";

/** What a constant of a module must not be called: reserved words, its imports, and what compiled code relies on. */
const RESERVED = `arguments await break case catch class const continue debugger default delete do else enum eval export
  extends false finally for function if implements import in instanceof interface let new null package private protected
  public return static super switch this throw true try typeof var void while with yield undefined
  exports module require globalThis z k8s defineResource Object Promise`.split(/\s+/);

/** Legal names for a shape that say too little, or that a reader or a linter would take for JavaScript's own. */
const AVOIDED = `Array Boolean Date Error Function Infinity JSON Map Math NaN Number Proxy Record Reflect RegExp Set
  String Symbol Config Item Items Metadata Source Spec Status Value Values`.split(/\s+/);

/** Words as one identifier: `cert-manager.io` gives `CertManagerIo`. */
export function pascalCase(...words: readonly string[]): string {
  const parts = words.flatMap((word) => word.split(/[^A-Za-z0-9]+/));
  return parts.map((part) => part.charAt(0).toUpperCase() + part.slice(1)).join("");
}

/** What one item of a list with this name is called. */
export function singular(word: string): string {
  if (/[^aeiou]ies$/.test(word) && !/(series|cookies)$/i.test(word)) return `${word.slice(0, -3)}y`;
  if (/(ss|x|ch|sh|status|alias)es$/i.test(word)) return word.slice(0, -2);
  return /[^su]s$/.test(word) && !/(tls|dns|series)$/i.test(word) ? word.slice(0, -1) : `${word}Item`;
}

/** Hands out each identifier of a module once. */
export class Identifiers {
  readonly #taken = new Set(RESERVED);

  /** Takes exactly this name, and says whether it was free. */
  claim(name: string): boolean {
    return this.#taken.size < this.#taken.add(name).size;
  }

  /** The first free one of these, or else the last with a number. */
  take(...candidates: readonly string[]): string {
    const usable = candidates.filter((name) => /^[A-Za-z][A-Za-z0-9]*$/.test(name));
    const last = usable.at(-1) ?? "Shape";
    let name = usable.find((each) => !this.#taken.has(each)) ?? last;
    for (let number = 2; this.#taken.has(name); number++) name = `${last}${number}`;
    this.#taken.add(name);
    return name;
  }

  /** A name from the field where the shape most often stands, with as many of the fields above as tell it apart. */
  takeFor({ places, label }: Shape): string {
    const counts = new Map<string | undefined, number>();
    for (const place of places) counts.set(place.at(-1), (counts.get(place.at(-1)) ?? 0) + 1);
    const countOf = (place: readonly string[]): number => counts.get(place.at(-1)) ?? 0;
    const [kind = "", ...path] = places.reduce((best, place) => (countOf(place) > countOf(best) ? place : best));
    // `spec` says nothing of what lies below it.
    const words = [kind, ...(path.length > 1 && path[0] === "spec" ? path.slice(1) : path)];
    const lengths = path.length > 1 ? [1, 2, 3] : [2];
    const byPlace = lengths.map((length) => pascalCase(...words.slice(-length)).slice(0, 60));
    return this.take(...[...(label ? [label] : []), ...byPlace].filter((name) => !AVOIDED.includes(name)));
  }
}
