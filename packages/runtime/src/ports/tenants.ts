import { type ChatSettings, KeyScope } from "#contracts";

export const SCOPES = KeyScope.options;
export type Scope = (typeof SCOPES)[number];

export type Key = {
  id: string;
  workspaceId: string;
  name: string;
  userId: string;
  scopes: Scope[];
  createdAt: number;
  /** A browser token is a key for one run's user-facing output, and it expires. */
  runId?: string;
  /** A conversation token acts as its user in this conversation, and it expires. */
  conversation?: ChatSettings & { id: string };
  expiresAt?: number;
  /** The key that minted this token. Revoking that key revokes the token. */
  mintedBy?: string;
};

/** Workspaces and their keys. Only a key's SHA-256 is stored. */
export interface Tenants {
  /** False if it was there already. */
  createWorkspace(id: string): Promise<boolean>;
  hasWorkspace(id: string): Promise<boolean>;
  listWorkspaces(): Promise<{ id: string; createdAt: number }[]>;
  createKey(key: Key, sha256: string): Promise<void>;
  /** Undefined for a key that is unknown, revoked or expired. */
  findKey(sha256: string): Promise<Key | undefined>;
  /** Those of the hashes for which `findKey` would find a key. */
  validAmong(hashes: string[]): Promise<string[]>;
  /** Leaves out tokens and revoked keys. */
  listKeys(workspaceId: string): Promise<Key[]>;
  revokeKey(workspaceId: string, id: string): Promise<boolean>;
}
