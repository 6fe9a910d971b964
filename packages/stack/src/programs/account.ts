import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, mkdirSync } from "node:fs";
import { userInfo } from "node:os";
import { dirname } from "node:path";
import { SuretyError } from "#base";

export interface Account {
  uid: number;
  gid: number;
}

export const isRoot = (): boolean => process.getuid?.() === 0;

/** Postgres refuses to run as root, so root runs it as `postgres`, or as `nobody` where that is missing. */
export function postgresAccount(): Account | undefined {
  if (!isRoot()) return undefined;
  const id = (flag: string) =>
    Number(execFileSync("/bin/sh", ["-c", `id ${flag} postgres 2>/dev/null || id ${flag} nobody`]));
  return { uid: id("-u"), gid: id("-g") };
}

/** A container may run under an id that /etc/passwd lacks. `initdb` refuses that, though the server doesn't. */
export function requireNamedUser(): void {
  try {
    userInfo();
  } catch {
    throw new SuretyError(
      "server_failed",
      `Postgres can't create a database as user ${process.getuid?.()}, which has no entry in /etc/passwd. Add one, run as another user, or give "surety dev" a --database-url.`,
    );
  }
}

/** Creates a folder that another account can enter whatever the umask. Existing folders keep their modes. */
export function makeOpenFolder(path: string): void {
  if (existsSync(path)) return;
  makeOpenFolder(dirname(path));
  mkdirSync(path, { recursive: true });
  chmodSync(path, 0o755);
}
