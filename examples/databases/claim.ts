import assert from "node:assert";
import pg from "pg";
import { scramVerifier } from "./scram.js";

type Holder = "nobody" | "us" | "another";

/** The role's comment and the database's owner, each null when there is no such thing. */
type Found = { comment: string | null; owner: string | null };

/**
 * One object's hold on a name in PostgreSQL. The proof of ownership is on the server, and is made in the same step as
 * what it proves, so a crash at any point leaves nothing in doubt:
 *
 * - the role is ours if its comment has the object's uid, and the two are written in one transaction;
 * - the database is ours if that role owns it, which `CREATE DATABASE` itself sets.
 */
export class Claim {
  readonly role: Holder;
  readonly database: Holder;
  readonly #session: pg.Client;
  readonly #id: string;
  readonly #mark: string;

  private constructor(session: pg.Client, name: string, mark: string, { comment, owner }: Found) {
    this.role = comment === null ? "nobody" : comment === mark ? "us" : "another";
    this.database = owner === null ? "nobody" : this.role === "us" && owner === name ? "us" : "another";
    this.#session = session;
    this.#id = pg.escapeIdentifier(name);
    this.#mark = pg.escapeLiteral(mark);
  }

  /** Locks the name for as long as the session lasts, and finds out who holds it. */
  static async lock(session: pg.Client, name: string, uid: string): Promise<Claim> {
    // A statement of an operator that crashed may still be running.
    await session.query("SELECT pg_advisory_lock(hashtextextended($1, 0))", [name]);
    const { rows } = await session.query<Found>(
      `SELECT (SELECT coalesce(shobj_description(oid, 'pg_authid'), '') FROM pg_roles WHERE rolname = $1) AS comment,
              (SELECT pg_get_userbyid(datdba) FROM pg_database WHERE datname = $1) AS owner`,
      [name],
    );
    assert(rows[0]);
    return new Claim(session, name, `database-operator: ${uid}`, rows[0]);
  }

  assertFree(): void {
    if (this.role !== "another" && this.database !== "another") return;
    const what = this.role === "another" ? "role" : "database";
    throw new Error(`The ${what} ${this.#id} exists and was not made for this object. Give the object another name.`);
  }

  /** Makes what is missing. Every step is safe to repeat. */
  async provision({ password, connectionLimit }: { password: string; connectionLimit: number }): Promise<void> {
    const [session, id, mark] = [this.#session, this.#id, this.#mark];
    this.assertFree();
    // Statements that are sent together run in one transaction.
    if (this.role === "nobody") await session.query(`CREATE ROLE ${id}; COMMENT ON ROLE ${id} IS ${mark}`);
    const verifier = pg.escapeLiteral(scramVerifier(password));
    await session.query(`ALTER ROLE ${id} LOGIN CONNECTION LIMIT ${connectionLimit} PASSWORD ${verifier}`);
    await this.#joinRole();
    // It opens only once other roles are shut out. Anyone can hold up a copy of template1 by connecting to it.
    if (this.database === "nobody") {
      await session.query(`CREATE DATABASE ${id} OWNER ${id} TEMPLATE template0 ALLOW_CONNECTIONS false`);
    }
    await session.query(`REVOKE ALL ON DATABASE ${id} FROM PUBLIC; ALTER DATABASE ${id} ALLOW_CONNECTIONS true`);
  }

  /** Drops what is ours. The role goes last, since it is the proof for both. */
  async drop(): Promise<void> {
    const [session, id] = [this.#session, this.#id];
    if (this.role !== "us") return;
    await this.#joinRole();
    if (this.database === "us") await session.query(`DROP DATABASE ${id} WITH (FORCE)`);
    await session.query(`DROP ROLE ${id}`);
  }

  /** An admin who is no superuser can act for the database's owner only as a member of that role. */
  async #joinRole(): Promise<void> {
    await this.#session.query(`GRANT ${this.#id} TO CURRENT_USER`);
  }
}
