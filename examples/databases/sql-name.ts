import { createHash } from "node:crypto";

/** PostgreSQL cuts a longer identifier short without an error, which would give two objects one database. */
const MOST_BYTES = 63;

/**
 * The name of an object's database and role. No two objects get the same: Kubernetes names are ASCII and have no
 * underscore, so the parts cannot run together. The prefix keeps clear of the reserved `pg_`.
 */
export function sqlName({ namespace, name }: { namespace: string; name: string }): string {
  const whole = `k8s_${namespace}_${name}`;
  if (whole.length <= MOST_BYTES) return whole;
  const suffix = `__${createHash("sha256").update(whole).digest("hex").slice(0, 20)}`;
  return whole.slice(0, MOST_BYTES - suffix.length) + suffix;
}
