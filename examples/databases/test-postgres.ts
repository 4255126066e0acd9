import { execFile, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { chown, mkdtemp, readdir, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import pg from "pg";
import { pathFolders, programsIn } from "../../src/testing/cluster/binaries.js";
import { findInstaller } from "../../src/testing/cluster/conda.js";
import { dockerAnswers } from "../../src/testing/cluster/docker.js";
import { freePort } from "../../src/testing/cluster/free-port.js";

const exec = promisify(execFile);

/** Waits for the end of its input, which comes even if the tests are killed, and then leaves nothing of the server. */
const JANITOR = `
read -r _
pid=$(head -n 1 "$0/data/postmaster.pid") && kill -QUIT "$pid" &&
  while [ -e "$0/data/postmaster.pid" ] && kill -0 "$pid"; do sleep 0.1; done
rm -rf "$0"`;

interface Server {
  host: string;
  port: number;
  stop(): Promise<unknown>;
}

/** A throwaway PostgreSQL server that asks everyone for a password. */
export interface Postgres extends Server {
  /** Logs in with a URI of this server. */
  connect(uri: string | undefined): Promise<pg.Client>;
  /** Logs in with a URI of this server, runs one statement, and resolves with its rows. */
  query(uri: string | undefined, text: string, values?: unknown[]): Promise<pg.QueryResultRow[]>;
  /** Runs a statement as the superuser, and resolves with its rows. */
  sql(text: string, values?: unknown[]): Promise<pg.QueryResultRow[]>;
  /** Which of a role and a database have this name. */
  holds(name: string): Promise<string[]>;
  /** Makes an admin who is no superuser, as on a hosted service, and resolves with the admin Secret's values. */
  addAdmin(username: string): Promise<Record<string, string> & { password: string }>;
}

/** Starts PostgreSQL from the first of: the installed programs, Docker and conda-forge. */
export async function startPostgres(): Promise<Postgres> {
  const password = randomBytes(12).toString("hex");
  const server = await startServer(password);
  const { host, port } = server;
  const connect: Postgres["connect"] = async (uri) => {
    // Without an address, pg would try whatever listens on its default one.
    if (!uri?.includes(`@${host}:${port}/`)) throw new Error(`${uri} is no URI of this server.`);
    const client = new pg.Client(uri).on("error", () => {});
    await client.connect();
    return client;
  };
  const query: Postgres["query"] = async (uri, text, values) => {
    const client = await connect(uri);
    return (await client.query(text, values).finally(() => client.end())).rows;
  };
  const superuser = `postgresql://postgres:${password}@${host}:${port}/postgres?sslmode=disable`;
  const sql: Postgres["sql"] = (text, values) => query(superuser, text, values);
  return {
    ...server,
    connect,
    query,
    sql,
    async holds(name) {
      const rows = await sql(
        `SELECT 'database' AS what FROM pg_database WHERE datname = $1
         UNION SELECT 'role' FROM pg_roles WHERE rolname = $1 ORDER BY 1`,
        [name],
      );
      return rows.map(({ what }) => what);
    },
    async addAdmin(username) {
      const password = randomBytes(12).toString("hex");
      await sql(`CREATE ROLE ${pg.escapeIdentifier(username)} LOGIN CREATEROLE CREATEDB PASSWORD '${password}'`);
      return { host, port: `${port}`, username, password, sslmode: "disable" };
    },
  };
}

async function startServer(password: string): Promise<Server> {
  const debian = "/usr/lib/postgresql";
  const versions = (await readdir(debian).catch(() => [])).sort((a, b) => Number(b) - Number(a));
  const folders = [...pathFolders(), ...versions.map((version) => join(debian, version, "bin"))];
  // A client-only package can have pg_ctl and initdb, but no server.
  const installed = programsIn(folders, "postgres")
    .map(dirname)
    .find((bin) => programsIn([bin], "pg_ctl").length > 0);
  if (installed) return onThisMachine(password, async () => installed);
  if (await dockerAnswers()) return inDocker(password);
  const installer = findInstaller();
  if (installer) return onThisMachine(password, (folder) => installFromConda(installer, folder));
  throw new Error("These tests need PostgreSQL 14 or later on PATH, a Docker engine, or micromamba, mamba or conda.");
}

async function onThisMachine(password: string, findPrograms: (folder: string) => Promise<string>): Promise<Server> {
  const folder = await mkdtemp(join(tmpdir(), "postgres-"));
  const janitor = spawn("sh", ["-c", JANITOR, folder], { detached: true, stdio: ["pipe", "ignore", "ignore"] });
  const gone = once(janitor, "exit");
  const stop = (): Promise<unknown> => {
    janitor.stdin.end();
    return gone;
  };
  try {
    const bin = await findPrograms(folder);
    // PostgreSQL refuses to run as root.
    const user = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : undefined;
    if (user) await chown(folder, user.uid, user.gid);
    const options = { ...user, cwd: folder, env: { PATH: process.env.PATH, LC_ALL: "C", PGDATA: "data" } };
    const port = await freePort();
    const settings = `-h 127.0.0.1 -p ${port} -F -c unix_socket_directories=`;
    await writeFile(join(folder, "password"), password, { mode: 0o644 });
    await exec(join(bin, "initdb"), ["-N", "-EUTF8", "-Upostgres", "-Ascram-sha-256", "--pwfile=password"], options);
    await exec(join(bin, "pg_ctl"), ["start", "--wait", "--log=log", "-o", settings], options);
    return { host: "127.0.0.1", port, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

async function installFromConda(installer: string, folder: string): Promise<string> {
  const prefix = join(folder, "conda");
  const env = { ...process.env, CONDA_PKGS_DIRS: join(folder, "packages"), CONDA_REGISTER_ENVS: "false" };
  const args = ["create", "--yes", "--quiet", "--prefix", prefix, "--override-channels", "--channel", "conda-forge"];
  await exec(installer, [...args, "postgresql>=14"], { env });
  return join(prefix, "bin");
}

async function inDocker(password: string): Promise<Server> {
  const { GenericContainer, Wait } = await import("testcontainers");
  const container = await new GenericContainer("postgres:17-alpine")
    .withEnvironment({ POSTGRES_PASSWORD: password })
    .withExposedPorts(5432)
    // The image starts the server once to set it up, and once more to stay.
    .withWaitStrategy(Wait.forLogMessage(/ready to accept connections/, 2))
    .start();
  return { host: container.getHost(), port: container.getMappedPort(5432), stop: () => container.stop() };
}
