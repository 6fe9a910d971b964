import {
  chownSync,
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readlinkSync,
  realpathSync,
  rmSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join, sep } from "node:path";
import { SuretyError } from "#base";
import { nameFor, readIfPresent, writePrivate } from "../data-folder.ts";
import { type Account, makeOpenFolder, postgresAccount } from "../programs/account.ts";

const SYSTEM_HOMES = "/var/lib/surety/postgres";

/** The folder that holds a Postgres cluster and, when we are root, the account that owns it. */
export interface PostgresHome {
  path: string;
  account?: Account;
}

/**
 * An ordinary user's cluster is in the data folder. Root's runs under another account, which a
 * private parent folder would shut out, so it is in the system's state folder behind a link.
 */
export function postgresHome(dataDir: string): PostgresHome {
  const link = join(dataDir, "postgres");
  const account = postgresAccount();
  if (!account) {
    mkdirSync(link, { recursive: true, mode: 0o700 });
    return { path: link };
  }

  if (!lstatSync(link, { throwIfNoEntry: false })) {
    makeOpenFolder(SYSTEM_HOMES);
    removeTemporaryOrphans();
    const home = mkdtempSync(join(SYSTEM_HOMES, `${nameFor(dataDir)}-`));
    chownSync(home, account.uid, account.gid);
    symlinkSync(home, link);
  }
  if (!existsSync(link)) {
    throw new SuretyError(
      "database_missing",
      `The database at ${readlinkSync(link)} is gone. Restore it, or delete ${link} to start with an empty one.`,
    );
  }
  const path = realpathSync(link);
  if (path.startsWith(SYSTEM_HOMES + sep)) writePrivate(`${path}.owner`, dataDir);
  const { uid, gid } = statSync(path);
  return { path, account: { uid, gid } };
}

/** Deletes a stopped stack's data folder, and its cluster if that lives in the system's state folder. */
export function removeDataFolder(dataDir: string): void {
  const link = join(dataDir, "postgres");
  const home = existsSync(link) ? realpathSync(link) : "";
  if (home.startsWith(SYSTEM_HOMES + sep)) removeHome(home);
  rmSync(dataDir, { recursive: true, force: true });
}

/** A temporary data folder that is gone is gone for good. Any other may be on a disk that isn't mounted. */
function removeTemporaryOrphans(): void {
  const temporary = realpathSync(tmpdir()) + sep;
  for (const entry of readdirSync(SYSTEM_HOMES)) {
    const home = join(SYSTEM_HOMES, entry);
    const owner = readIfPresent(`${home}.owner`);
    if (owner?.startsWith(temporary) && !existsSync(owner)) removeHome(home);
  }
}

function removeHome(home: string): void {
  rmSync(home, { recursive: true, force: true, maxRetries: 3 });
  rmSync(`${home}.owner`, { force: true });
}
