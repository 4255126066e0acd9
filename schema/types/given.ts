// The types of values that users hand over. We only read them, so they are readonly at every depth, and an optional
// field may be `undefined`.

type Primitive = string | number | boolean | bigint | symbol | null | undefined;

/** What a codec may decode to that is no plain data, and so is not looked into. */
type Opaque =
  | Primitive
  | Date
  | RegExp
  | ArrayBufferView
  | ReadonlyMap<unknown, unknown>
  | ReadonlySet<unknown>
  | ((...args: never[]) => unknown);

type UndefinedIfOptional<T, K extends keyof T> = string extends K ? never : undefined extends T[K] ? undefined : never;

/** Shows the fields in a message, in place of the types that computed them. */
export type Flat<T> = T extends unknown ? { [K in keyof T]: T[K] } : never;

/** `T`, readonly at every depth. */
export type Given<T> = unknown extends T
  ? unknown
  : T extends Opaque
    ? T
    : T extends readonly (infer Item)[]
      ? Item[] extends T
        ? readonly Given<Item>[]
        : { readonly [K in keyof T]: Given<T[K]> }
      : Fields<T>;

// A message shows an alias by its name, `Fields<WireJson<V1Container>>`, where it would spell out a bare mapped type.
type Fields<T> = { readonly [K in keyof T]: Given<T[K]> | UndefinedIfOptional<T, K> };
type SomeFields<T> = { readonly [K in keyof T]?: GivenPart<T[K]> | undefined };

/** `T`, readonly and optional at every depth. */
export type GivenPart<T> = unknown extends T
  ? unknown
  : T extends Opaque
    ? T
    : T extends readonly (infer Item)[]
      ? Item[] extends T
        ? readonly GivenPart<Item>[]
        : { readonly [K in keyof T]: GivenPart<T[K]> }
      : SomeFields<T>;

/** The keys that tell `In` from `Out`: those it lacks, and tags with another value. */
type Clashes<Out, In> = {
  [K in keyof Out]-?: K extends keyof In
    ? [Out[K], NonNullable<In[K]>] extends [string, string] | [number, number] | [boolean, boolean]
      ? [Out[K] & In[K]] extends [never]
        ? K
        : never
      : never
    : K;
}[keyof Out & string];

/** The variants of `In` that can decode to the object `Out`. */
type Twin<Out, In> = In extends Opaque ? never : [Clashes<Out, In>] extends [never] ? In : never;

type FieldOf<T, K> = T extends unknown ? (K extends keyof T ? T[K] : never) : never;
type ItemOf<T> = T extends readonly (infer Item)[] ? Item : never;
type OptionalKeys<T> = T extends unknown
  ? { [K in keyof T]-?: Record<never, never> extends Pick<T, K> ? K : never }[keyof T]
  : never;

type ReturnedObject<Out, In, Omissible> = {
  readonly [K in keyof Out as K extends Omissible ? never : K]:
    | Returned<Out[K], FieldOf<In, K>>
    | UndefinedIfOptional<Out, K>;
} & {
  readonly [K in keyof Out as K extends Omissible ? K : never]?: Returned<Out[K], FieldOf<In, K>> | undefined;
};

/** A quantity decodes to a string, and may still be returned as a number. */
type NumberForQuantity<Out, In> = [string, string | number, NonNullable<In>] extends [Out, In, string | number]
  ? number
  : never;

/**
 * A schema's output `Out`, in which a field may be left out wherever its input `In` may leave it out. It is computed
 * from the two sides and not from the schema, so it serves every flavour of Zod.
 */
export type Returned<Out, In> = unknown extends Out
  ? unknown
  : Out extends Opaque
    ? Out | NumberForQuantity<Out, In>
    : Out extends readonly (infer Item)[]
      ? Item[] extends Out
        ? readonly Returned<Item, ItemOf<In>>[]
        : { readonly [K in keyof Out]: Returned<Out[K], FieldOf<In, K>> }
      : string extends keyof Out
        ? keyof Declared<Out> extends never
          ? { readonly [key: string]: Returned<Out[keyof Out], FieldOf<Twin<Out, In>, string>> | undefined }
          : Returned<Declared<Out>, Declared<Twin<Out, In>>> & { readonly [key: string]: unknown }
        : Flat<ReturnedObject<Out, Twin<Out, In>, OptionalKeys<Twin<Out, In>>>>;

/** `T` without its index signature. */
type Declared<T> = { [K in keyof T as string extends K ? never : K]: T[K] };
