import { readFileSync, statSync } from "node:fs";
import { isRecord, messageOf, SuretyError } from "#base";

export const MAX_DOCUMENT_BYTES = 1024 * 1024;

/** In place of an export's path, this names standard input or output. */
export const STANDARD_STREAM = "-";

const CAUSES: Record<string, string> = {
  ENOENT: "there is no such file or folder. Check the path",
  EISDIR: "it is a folder. Name a file",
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
