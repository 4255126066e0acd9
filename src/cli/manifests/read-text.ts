import { createReadStream } from "node:fs";
import { causeOf, UsageError } from "../usage-error.js";
import { LIMITS } from "./limits.js";

/** What messages call the input: its path, or `stdin` for `-`. */
export function labelOf(path: string): string {
  return path === "-" ? "stdin" : path;
}

/** Reads a file, or stdin for `-`, as UTF-8 or UTF-16. It stops reading at the size limit. */
export async function readText(path: string): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of path === "-" ? process.stdin : createReadStream(path)) {
      size += chunk.length;
      if (size > LIMITS.bytes) {
        throw new Error(`it is too large: the size limit is ${LIMITS.bytes / 2 ** 20} MiB. Split it`);
      }
      chunks.push(chunk);
    }
    return decodeText(Buffer.concat(chunks));
  } catch (cause) {
    throw new UsageError(`cannot read ${labelOf(path)}: ${causeOf(cause)}.`, { cause });
  }
}

function decodeText(bytes: Buffer): string {
  if (bytes[0] === 0x1f && bytes[1] === 0x8b) throw new Error("it is compressed with gzip. Unpack it first");
  const encoding = encodingOf(bytes);
  let text: string;
  try {
    text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    const line = new TextDecoder(encoding).decode(bytes).split("\uFFFD", 1).join().split("\n").length;
    throw new Error(`line ${line} is not valid ${encoding.toUpperCase()} text. Save the file as UTF-8`);
  }
  if (text.includes("\0")) throw new Error("it is binary, or text in an encoding other than UTF-8 and UTF-16");
  // Joining files leaves their byte order marks at the start of lines.
  return text.replace(/\r\n?/g, "\n").replace(/(^|\n)\uFEFF+/g, "$1");
}

/** By the byte order mark, or else by where the zero byte of the first character is, as the YAML standard has it. */
function encodingOf([first, second]: Buffer): string {
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return "utf-16le";
  if ((first === 0xfe && second === 0xff) || first === 0) return "utf-16be";
  return "utf-8";
}
