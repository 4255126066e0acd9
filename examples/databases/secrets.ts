import { randomBytes } from "node:crypto";
import { type Context, kinds, type ObjectOf, TerminalError } from "kubezod";
import { z } from "zod";

/** It lives with the operator, not with a Database, so it is still there while a Database's namespace is deleted. */
export const ADMIN_SECRET = { namespace: "database-operator", name: "postgres-admin" };

const Login = z.object({
  host: z.string().min(1),
  port: z.coerce.number().int().min(1).max(65535).default(5432),
  database: z.string().min(1).default("postgres"),
  username: z.string().min(1),
  password: z.string().min(1),
  sslmode: z.enum(["verify-full", "disable"]).default("verify-full"),
  "ca.crt": z.string().optional(),
});
export type Login = z.infer<typeof Login>;

/** The read is tracked: when the Secret appears or changes, the object is reconciled again. */
export async function adminLogin(ctx: Pick<Context, "get">): Promise<Login> {
  const secret = await ctx.get(kinds.Secret, ADMIN_SECRET);
  const what = `The admin Secret ${ADMIN_SECRET.namespace}/${ADMIN_SECRET.name}`;
  if (!secret) throw new TerminalError(`${what} does not exist.`);
  const login = Login.safeParse(textOf(secret));
  if (login.success) return login.data;
  throw new TerminalError(`${what} has no valid ${login.error.issues.map(({ path }) => path[0]).join(", ")}.`);
}

/** The password that the Secret holds, or else a new one. */
export function passwordFor(secret: ObjectOf<typeof kinds.Secret> | undefined): string {
  return textOf(secret).password || randomBytes(24).toString("base64url");
}

/** What an application needs to log in. Only the server's address is taken from the admin's login. */
export function credentials(admin: Login, name: string, password: string): Record<string, string> {
  const { host, port, sslmode, "ca.crt": ca } = admin;
  const address = host.includes(":") ? `[${host}]:${port}` : `${host}:${port}`;
  const uri = `postgresql://${name}:${encodeURIComponent(password)}@${address}/${name}?sslmode=${sslmode}`;
  return { host, port: `${port}`, database: name, username: name, password, sslmode, uri, ...(ca && { "ca.crt": ca }) };
}

/** A Secret's values, decoded. */
export function textOf(secret: { data?: Record<string, string> } | undefined): Record<string, string | undefined> {
  const entries = Object.entries(secret?.data ?? {});
  return Object.fromEntries(entries.map(([key, value]) => [key, Buffer.from(value, "base64").toString()]));
}
