import { describe, expect, it } from "vitest";
import type { Key } from "#runtime";
import { type OpenSubject, START } from "./runs.fixture.ts";

const key: Key = {
  id: "k",
  workspaceId: "acme",
  name: "ci",
  userId: "ann",
  scopes: ["submit", "read"],
  createdAt: START,
};
const token: Key = { ...key, id: "t", runId: "r", mintedBy: "k", expiresAt: Date.UTC(9000, 0) };

export function describeTenants(open: OpenSubject) {
  describe("tenants", () => {
    it("create a workspace once", async () => {
      const { tenants } = (await open()).store;
      expect(await tenants.hasWorkspace("acme")).toBe(false);
      expect([await tenants.createWorkspace("acme"), await tenants.createWorkspace("acme")]).toEqual([
        true,
        false,
      ]);
      expect(await tenants.hasWorkspace("acme")).toBe(true);
      expect(await tenants.listWorkspaces()).toEqual([{ id: "acme", createdAt: expect.any(Number) }]);
    });

    it("find a key by its hash until it expires", async () => {
      const { tenants } = (await open()).store;
      await tenants.createKey(key, "key-hash");
      await tenants.createKey(token, "token-hash");
      await tenants.createKey({ ...token, id: "old", expiresAt: START - 1 }, "old-hash");
      expect(await tenants.findKey("key-hash")).toStrictEqual(key);
      expect(await tenants.findKey("token-hash")).toStrictEqual(token);
      expect(await tenants.findKey("old-hash")).toBeUndefined();
      expect(await tenants.validAmong(["old-hash", "token-hash", "no-hash"])).toEqual(["token-hash"]);
      expect([await tenants.listKeys("acme"), await tenants.listKeys("elsewhere")]).toEqual([[key], []]);
    });

    it("keep what a conversation token fixes, and don't list it", async () => {
      const { tenants } = (await open()).store;
      const conversation = { id: "c", agentId: "support", context: { free_text: "\u0000" } };
      const chat: Key = { ...key, conversation, expiresAt: token.expiresAt };
      await tenants.createKey(chat, "chat-hash");
      expect(await tenants.findKey("chat-hash")).toStrictEqual(chat);
      expect(await tenants.listKeys("acme")).toEqual([]);
    });

    it("revoke a key's tokens with it", async () => {
      const { tenants } = (await open()).store;
      await tenants.createKey(key, "key-hash");
      await tenants.createKey(token, "token-hash");
      expect(await tenants.revokeKey("elsewhere", "k")).toBe(false);
      expect([await tenants.revokeKey("acme", "k"), await tenants.revokeKey("acme", "k")]).toEqual([
        true,
        false,
      ]);
      expect([await tenants.findKey("key-hash"), await tenants.findKey("token-hash")]).toEqual([
        undefined,
        undefined,
      ]);
      expect(await tenants.validAmong(["key-hash", "token-hash"])).toEqual([]);
      expect(await tenants.listKeys("acme")).toEqual([]);
    });
  });
}
