import { randomUUID } from "node:crypto";
import { accessSync, constants, createWriteStream, readFileSync, statSync } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { dirname } from "node:path";
import { pipeline } from "node:stream/promises";
import type { z } from "zod";
import { isRecord, messageOf, parseDocument, SuretyError } from "#base";

export const MAX_DOCUMENT_BYTES = 1024 * 1024;

/** In place of an export's path, this names standard input or output. */
export const STANDARD_STREAM = "-";

const CAUSES: Record<string, string> = {
  ENOENT: "there is no such file or folder. Check the path",
  EISDIR: "it is a folder. Name a file",
  ENOTDIR: "that is no folder. Check the path",
  EACCES: "permission is denied. Check its owner and mode",
};

/** Turns a system error into one line, and throws any other on. */
export function fileFailure(verb: "read" | "write", path: string): (error: unknown) => never {
  return (error) => {
    if (!isRecord(error) || !("syscall" in error)) throw error;
    const cause = CAUSES[String(error.code)] ?? messageOf(error);
    throw new SuretyError("invalid_input", `Can't ${verb} ${path}: ${cause}.`);
  };
}

/** Reads a file that the user named. */
export function readNamedFile(path: string, maxBytes: number): Buffer {
  try {
    if (statSync(path).size <= maxBytes) return readFileSync(path);
  } catch (error) {
    fileFailure("read", path)(error);
  }
  throw new SuretyError(
    "invalid_input",
    `Can't read ${path}: it is over the limit of ${maxBytes / 2 ** 20} MiB. Use a smaller file.`,
  );
}

/** Reads a YAML or JSON file that the user named. */
export function readDocument<Schema extends z.ZodType>(
  schema: Schema,
  path: string,
  root?: string[],
): z.output<Schema> {
  return parseDocument(schema, readNamedFile(path, MAX_DOCUMENT_BYTES), path, root);
}

/** To be called before work whose result would otherwise have nowhere to go. */
export function requireWritable(file: string): void {
  try {
    accessSync(dirname(file), constants.W_OK);
    if (file && (statSync(file, { throwIfNoEntry: false })?.isFile() ?? true)) return;
  } catch (error) {
    fileFailure("write", file)(error);
  }
  throw new SuretyError("invalid_input", `Can't write ${file}: it is not a plain file. Name one.`);
}

/** An earlier file of that name stays until the new one is whole. */
export async function writeWhole(
  file: string,
  content: AsyncIterable<string> | Iterable<string | Uint8Array>,
  mode?: number,
): Promise<void> {
  requireWritable(file);
  const draft = `${file}.${randomUUID().slice(0, 8)}`;
  try {
    await pipeline(content, createWriteStream(draft, { flags: "wx", mode }));
    await rename(draft, file);
  } catch (error) {
    fileFailure("write", file)(error);
  } finally {
    await rm(draft, { force: true });
  }
}
