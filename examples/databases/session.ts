import { Socket } from "node:net";
import pg from "pg";
import type { Login } from "./secrets.js";

/**
 * Runs `work` on a connection of its own, which `signal` cuts. Passes are rare, so there is no pool: each one logs in
 * with the admin Secret as it is now, and nothing stays open between them.
 */
export async function withSession<T>(
  { host, port, database, username, password, sslmode, "ca.crt": ca }: Login,
  signal: AbortSignal,
  work: (session: pg.Client) => Promise<T>,
): Promise<T> {
  const session = new pg.Client({
    ...{ host, port, database, user: username, password },
    ssl: sslmode === "verify-full" && { ca, host },
    application_name: "database-operator",
    connectionTimeoutMillis: 10_000,
    // The server then gives up too, and lets go of a lost operator's locks.
    options: "-c statement_timeout=60s -c idle_session_timeout=60s",
    stream: () => new Socket({ signal }),
  });
  // A lost connection fails the query at hand. Unheard, this event would end the process as well.
  session.on("error", () => {});
  try {
    await session.connect().catch((cause) => {
      // The message ends up in a tenant's status, and the cause, which can name the admin, in the log alone.
      throw new Error("The operator cannot log in to PostgreSQL. Its log says why.", { cause });
    });
    return await work(session);
  } finally {
    await session.end();
  }
}
