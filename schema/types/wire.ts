/** The wire names that client-node's generator takes for reserved words, and prefixes with an underscore. */
type Reserved = "continue" | "default" | "enum" | "from" | "int";

type Dashed<Name> = Name extends `${infer Head}_${infer Tail}` ? `${Head}-${Dashed<Tail>}` : Name;

type WireName<Model, Key> = Key extends `_${infer Name extends Reserved}`
  ? Name
  : Key extends `x_kubernetes_${string}`
    ? Dashed<Key>
    : Key extends "ref" | "schema"
      ? "x_kubernetes_int_or_string" extends keyof Model
        ? `$${Key}`
        : Key
      : Key;

type WireOf<Model> = unknown extends Model
  ? unknown
  : Model extends Date
    ? string
    : Model extends string | number | boolean | null | undefined
      ? Model
      : Model extends readonly (infer Item)[]
        ? Item[] extends Model
          ? WireOf<Item>[]
          : { [Index in keyof Model]: WireOf<Model[Index]> }
        : WireJson<Model>;

/**
 * One of client-node's models as the JSON that the server sends: wire names, and times as strings.
 *
 * @example
 * const rule: WireJson<V1NetworkPolicyIngressRule> = { from: [{ podSelector: {} }] };
 */
export type WireJson<Model> = { [Key in keyof Model as WireName<Model, Key>]: WireOf<Model[Key]> };
