/** Bad usage or bad input. The command prints the message, which names the file and the cause, and exits with 2. */
export class UsageError extends Error {
  override readonly name = "UsageError";
}

const SYSTEM_CAUSES: Readonly<Record<string, string>> = {
  EACCES: "permission denied",
  EEXIST: "a file is in the way",
  EISDIR: "it is a folder, not a file",
  ELOOP: "too many symbolic links",
  ENAMETOOLONG: "the name is too long",
  ENOENT: "no such file",
  ENOSPC: "the disk is full",
  ENOTDIR: "part of the path is a file, not a folder",
  EPERM: "permission denied",
  EROFS: "the file system is read-only",
};

/** The `code` of a system error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}

/** Whatever was thrown, in words and without a stack trace. */
export function causeOf(error: unknown): string {
  const known = SYSTEM_CAUSES[codeOf(error) ?? ""];
  if (known !== undefined) return known;
  const message = error instanceof Error ? error.message : String(error);
  return message.replace(/\nRequire stack:[\s\S]*/, "").replace(/\n\s+at .*(:\d+\)?|<anonymous>\)?)$/gm, "");
}
