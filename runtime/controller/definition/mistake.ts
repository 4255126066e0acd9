// TypeScript lets an extra key through in a callback's return value. So createController captures the type that each
// callback returns, and these types judge it in its `this` parameter, where a refusal is one short string.

/** `unknown` when there is no mistake, and else the message, which no `this` can be assigned to. */
export type Verdict<Message> = [Message] extends [never] ? unknown : Message;

/** A message for each way in which `Actual` is no `Expected`, unknown fields included; `never` when it is one. */
export type Mistake<Actual, Expected, Path extends string = "", Depth extends unknown[] = []> = unknown extends Expected
  ? never
  : 0 extends 1 & Actual
    ? never
    : Actual extends (...args: never[]) => unknown
      ? Mismatch<Actual, Expected, Path>
      : Depth["length"] extends 8
        ? Mismatch<Actual, Expected, Path>
        : Actual extends readonly (infer Item)[]
          ? Or<InItems<Item, ItemOf<Expected>, Path, Depth>, Mismatch<Actual, Expected, Path>>
          : Actual extends object
            ? Or<
                InFields<Actual, Exclude<Extract<Expected, object>, readonly unknown[]>, Path, Depth>,
                Mismatch<Actual, Expected, Path>
              >
            : Mismatch<Actual, Expected, Path>;

type Or<First, Second> = [First] extends [never] ? Second : First;

type Mismatch<Actual, Expected, Path extends string> = [Actual] extends [Expected]
  ? never
  : `Wrong type: ${Path extends "" ? "the returned value" : Path}`;

type InItems<Item, Expected, Path extends string, Depth extends unknown[]> = [Expected] extends [never]
  ? never
  : Mistake<Item, Expected, `${Path}[]`, [...Depth, 0]>;

type InFields<Actual, Expected, Path extends string, Depth extends unknown[]> = [Expected] extends [never]
  ? never
  : Or<
      {
        [K in keyof Actual & string]-?: K extends KeyOf<Expected>
          ? // The keys of a record cannot be misspelt, and following those of a recursive one would not end.
            [string, Expected] extends [K, ValueOf<Expected, K>]
            ? never
            : Mistake<Actual[K], ValueOf<Expected, K>, Below<Path, K>, [...Depth, 0]>
          : [Actual[K]] extends [undefined]
            ? never
            : `Unknown field: ${Below<Path, K>}`;
      }[keyof Actual & string],
      Missing<Exclude<RequiredKeyOf<Expected>, keyof Actual>, Path>
    >;

type Missing<K, Path extends string> = K extends string ? `Missing field: ${Below<Path, K>}` : never;
type RequiredKeyOf<T, K = keyof T> = K extends keyof T
  ? undefined extends T[K]
    ? never
    : string extends K
      ? never
      : K
  : never;
type Below<Path extends string, K extends string> = Path extends "" ? K : `${Path}.${string extends K ? "*" : K}`;
type ItemOf<T> = T extends readonly (infer Item)[] ? Item : never;
type KeyOf<T> = T extends unknown ? keyof T : never;
type ValueOf<T, K> = T extends unknown ? (K extends keyof T ? T[K] : undefined) : never;
