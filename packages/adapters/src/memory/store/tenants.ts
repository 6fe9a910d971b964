import type { Clock, Key, Tenants } from "#runtime";
import { throughJson } from "./json.ts";

export function memoryTenants(clock: Clock): Tenants {
  const workspaces = new Map<string, number>();
  const keysByHash = new Map<string, Key>();
  const revoked = new Set<string>();
  const keysOf = (workspaceId: string) =>
    [...keysByHash.values()].filter((key) => key.workspaceId === workspaceId && !revoked.has(key.id));

  function validKey(sha256: string): Key | undefined {
    const key = keysByHash.get(sha256);
    if (!key || (key.expiresAt ?? Infinity) <= clock.now()) return undefined;
    return revoked.has(key.id) || revoked.has(key.mintedBy ?? key.id) ? undefined : throughJson(key);
  }

  return {
    async createWorkspace(id) {
      if (workspaces.has(id)) return false;
      workspaces.set(id, clock.now());
      return true;
    },

    async hasWorkspace(id) {
      return workspaces.has(id);
    },

    async listWorkspaces() {
      return [...workspaces].map(([id, createdAt]) => ({ id, createdAt }));
    },

    async createKey(key, sha256) {
      if (!keysByHash.has(sha256)) keysByHash.set(sha256, throughJson(key));
    },

    findKey: async (sha256) => validKey(sha256),

    validAmong: async (hashes) => hashes.filter(validKey),

    async listKeys(workspaceId) {
      return throughJson(keysOf(workspaceId).filter((key) => !key.runId && !key.conversation));
    },

    async revokeKey(workspaceId, id) {
      const found = keysOf(workspaceId).some((key) => key.id === id);
      if (found) revoked.add(id);
      return found;
    },
  };
}
