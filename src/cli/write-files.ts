import { randomBytes } from "node:crypto";
import * as fs from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { causeOf, UsageError } from "./usage-error.js";

/** A file to write. */
export interface OutputFile {
  readonly path: string;
  /** `undefined` removes the file, under the same rule as replacing it. */
  readonly text: string | undefined;
}

/** Which existing files may be replaced. One that already has the right text is left alone, and is never in the way. */
interface OverwriteRule {
  /** The user gave `--force`: any may. */
  readonly force?: boolean | undefined;
  /** Whether a file with this text is the command's own to replace. By default none is. */
  readonly replaceable?: (existing: string, path: string) => boolean;
}

interface Change extends OutputFile {
  /** Where the text goes, once symbolic links are followed. */
  readonly target: string;
  readonly existing: fs.Stats | undefined;
}

/**
 * Writes all the files or none, and makes their folders. It is synchronous, so that nothing comes between its steps.
 * @returns the paths that changed
 */
export function writeFiles(files: readonly OutputFile[], rule: OverwriteRule = {}): string[] {
  const changes = plan(files, rule);
  const undo: (() => void)[] = [];
  const backups: string[] = [];
  try {
    const staged = changes.map((change) => ({ change, draft: attempt(change, () => stage(change, undo)) }));
    for (const { change, draft } of staged) attempt(change, () => commit(change, draft, undo, backups));
  } catch (error) {
    for (const step of undo.reverse()) {
      try {
        step();
      } catch {
        // The first failure is the one to report, and the other steps must still run.
      }
    }
    throw error;
  }
  for (const backup of backups) fs.rmSync(backup, { force: true });
  return changes.map(({ path }) => path);
}

function plan(files: readonly OutputFile[], rule: OverwriteRule): Change[] {
  const changes: Change[] = [];
  const inTheWay: string[] = [];
  for (const file of files) {
    attempt(file, () => {
      if (file.path === "") throw new Error("the path is empty");
      const existing = fs.statSync(file.path, { throwIfNoEntry: false });
      if (existing?.isDirectory() || /[\\/]$/.test(file.path)) throw new Error("it is a folder, not a file");
      if (existing && !existing.isFile()) throw new Error("it is not a regular file");
      const text = existing && fs.readFileSync(file.path, "utf8");
      if (text === file.text) return;
      if (text !== undefined && !rule.force && !rule.replaceable?.(text, file.path)) inTheWay.push(file.path);
      const target = existing && file.text !== undefined ? fs.realpathSync(file.path) : resolve(file.path);
      changes.push({ ...file, target, existing });
    });
  }
  if (inTheWay.length === 0) return changes;
  const [verb, pronoun] = inTheWay.length === 1 ? ["exists", "it"] : ["exist", "them"];
  throw new UsageError(`${inTheWay.join(", ")} already ${verb}. Nothing was written; --force overwrites ${pronoun}.`);
}

function stage({ target, text, existing }: Change, undo: (() => void)[]): string | undefined {
  if (text === undefined) return undefined;
  makeFolder(dirname(target), undo);
  const draft = beside(target);
  undo.push(() => fs.rmSync(draft, { force: true }));
  fs.writeFileSync(draft, text, { flag: "wx" });
  if (existing) fs.chmodSync(draft, existing.mode);
  return draft;
}

function commit(change: Change, draft: string | undefined, undo: (() => void)[], backups: string[]): void {
  const { target, existing } = change;
  if (existing) {
    const backup = beside(target);
    fs.renameSync(target, backup);
    undo.push(() => fs.renameSync(backup, target));
    backups.push(backup);
  }
  if (draft === undefined) return;
  fs.renameSync(draft, target);
  undo.push(() => fs.rmSync(target));
}

function makeFolder(folder: string, undo: (() => void)[]): void {
  if (fs.existsSync(folder)) return;
  makeFolder(dirname(folder), undo);
  fs.mkdirSync(folder);
  undo.push(() => fs.rmdirSync(folder));
}

function beside(target: string): string {
  return join(dirname(target), `.${basename(target).slice(0, 100)}.${randomBytes(4).toString("hex")}.tmp`);
}

function attempt<T>(file: OutputFile, step: () => T): T {
  try {
    return step();
  } catch (cause) {
    throw new UsageError(`cannot write ${file.path}: ${causeOf(cause)}. Nothing was written.`, { cause });
  }
}
