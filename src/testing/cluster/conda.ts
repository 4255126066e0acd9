import { randomBytes } from "node:crypto";
import { mkdir, rename, rm, stat, utimes } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Binaries, findBinaries, isExecutable, pathFolders, programsIn } from "./binaries.js";
import { failureOf, Sandbox } from "./sandbox.js";

/** An install touches its folder several times a second, so one untouched for this long was cut off with its machine. */
const abandonedAfter = 60_000;

/** Where the packages of this version are kept. */
function prefixOf(version: string): string {
  const usual = join(homedir(), process.platform === "darwin" ? "Library/Caches" : ".cache");
  const name = `kubernetes-${version}-${process.platform}-${process.arch}`;
  return resolve(process.env.XDG_CACHE_HOME || usual, "kubezod", name);
}

/** The binaries that an earlier install left in the cache. */
export async function cachedBinaries(version: string): Promise<Binaries | undefined> {
  const found = await findBinaries([join(prefixOf(version), "bin")], undefined);
  return typeof found === "string" ? undefined : found;
}

/** The path of micromamba, mamba or conda. A shell's hook often leaves them in a variable and off PATH. */
export function findInstaller(): string | undefined {
  if (process.platform === "win32") return undefined;
  const onPath = ["micromamba", "mamba", "conda"].flatMap((name) => programsIn(pathFolders(), name));
  return [...onPath, process.env.MAMBA_EXE, process.env.CONDA_EXE].find((path) => path && isExecutable(path));
}

/**
 * Installs the version into the cache unless it is there. Of several processes one installs and the others wait. The
 * cache gets a whole install, by one rename, or nothing.
 */
export async function installBinaries(installer: string, version: string): Promise<Binaries> {
  const prefix = prefixOf(version);
  const lock = `${prefix}.installing`;
  await mkdir(dirname(prefix), { recursive: true });
  for (let waited = false; ; ) {
    const cached = await cachedBinaries(version);
    if (cached) return cached;
    const touched = await stat(lock).catch(() => undefined);
    if (!touched) {
      await installUnderLock(installer, version, lock);
    } else if (Date.now() - touched.mtimeMs > abandonedAfter) {
      await rm(lock, { recursive: true, force: true });
    } else {
      if (!waited) say(`waiting for another process to install Kubernetes ${version}`);
      waited = true;
      await sleep(200);
    }
  }
}

/** The sandbox's folder is both the lock and the work area, so a run that is killed leaves neither. */
async function installUnderLock(installer: string, version: string, lock: string): Promise<void> {
  const sandbox = await Sandbox.open(lock).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "EEXIST") throw error;
  });
  if (!sandbox) return;
  try {
    if (await cachedBinaries(version)) return;
    const prefix = prefixOf(version);
    say(`installing Kubernetes ${version} and etcd from conda-forge into ${prefix} with ${basename(installer)}, once`);
    const staged = await runInstaller(sandbox, installer, version);
    // What is there has lost a binary, perhaps to a cache cleaner.
    await rm(prefix, { recursive: true, force: true });
    await rename(staged, prefix);
    say(`installed Kubernetes ${version}`);
  } catch (cause) {
    const fix = "Ask for a version that conda-forge has for this platform, or set KUBEZOD_CLUSTER_BIN.";
    const reason = cause instanceof Error ? cause.message : String(cause);
    throw new Error(`Cannot install Kubernetes ${version} from conda-forge. ${fix}\n${reason}`, { cause });
  } finally {
    await sandbox.close();
  }
}

async function runInstaller(sandbox: Sandbox, installer: string, version: string): Promise<string> {
  const staged = join(sandbox.folder, randomBytes(6).toString("hex"));
  const channel = ["--override-channels", "--channel", "conda-forge"];
  const program = await sandbox.start(
    installer,
    ["create", "--yes", "--prefix", staged, ...channel, `kubernetes-server=${version}`, "etcd"],
    {
      ...process.env,
      // A package cache of its own: an interrupted download cannot spoil the user's, and nothing is kept twice.
      CONDA_PKGS_DIRS: join(sandbox.folder, "packages"),
      CONDA_ALWAYS_SOFTLINK: "false",
      CONDA_REGISTER_ENVS: "false",
      TMPDIR: sandbox.folder,
    },
  );
  for (let shown = 0, running = true; running; ) {
    await sleep(200);
    running = program.ended === undefined;
    const output = program.output();
    process.stderr.write(output.slice(shown));
    shown = output.length;
    await utimes(sandbox.folder, new Date(), new Date());
  }
  if (program.ended !== "exited with 0") throw failureOf(program);
  const found = await findBinaries([join(staged, "bin")], version);
  if (typeof found === "string") throw new Error(`After the install: ${found}.`);
  return staged;
}

function say(message: string): void {
  process.stderr.write(`kubezod: ${message}\n`);
}
