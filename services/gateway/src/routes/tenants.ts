import { SuretyError } from "#base";
import {
  BrowserToken,
  Erased,
  KeyList,
  KeyRequest,
  KeysQuery,
  KeyView,
  NewKey,
  TokenRequest,
  Whoami,
  WorkspaceList,
  WorkspaceRequest,
} from "#contracts";
import { issue, issueToken } from "../callers/callers.ts";
import { route, runOf } from "../http/route.ts";
import { eraseUser } from "../tenants/erase.ts";
import { rowOf } from "../watch/view.ts";

export const tenantRoutes = [
  route({
    name: "whoami",
    summary: "Describe the key that is used",
    method: "get",
    path: "/v1/whoami",
    access: "any key",
    replies: { 200: { description: "Its workspace, user and scopes.", json: Whoami } },
    handle: async ({ http, caller }) => http.json(Whoami.parse(caller)),
  }),

  route({
    name: "createToken",
    summary: "Mint an expiring browser token for a run's user-facing output",
    method: "post",
    path: "/v1/runs/{runId}/tokens",
    access: ["read"],
    body: TokenRequest,
    replies: { 201: { description: "The token.", json: BrowserToken } },
    async handle({ http, runtime, caller, params, body }) {
      const { runId, userId } = await rowOf(runtime, runOf(caller, params));
      const { token, expiresAt } = await issueToken(
        runtime,
        caller,
        { runId, userId },
        body.expiresInSeconds,
      );
      return http.json({ token, runId, expiresAt }, 201);
    },
  }),

  route({
    name: "listKeys",
    summary: "List a workspace's keys",
    method: "get",
    path: "/v1/keys",
    access: ["admin"],
    query: KeysQuery,
    replies: { 200: { description: "Those that are not revoked.", json: KeyList } },
    async handle({ http, runtime, callers, caller, query }) {
      const { workspaceId } = await callers.actingIn(caller, query.workspaceId);
      const keys = await runtime.store.tenants.listKeys(workspaceId);
      return http.json({ keys: keys.map((key) => KeyView.parse(key)) });
    },
  }),

  route({
    name: "createKey",
    summary: "Create a key, with scopes that the caller has itself",
    method: "post",
    path: "/v1/keys",
    access: ["admin"],
    body: KeyRequest,
    replies: { 201: { description: "The key, with its secret.", json: NewKey } },
    async handle({ http, runtime, callers, caller, body }) {
      const { workspaceId } = await callers.actingIn(caller, body.workspaceId);
      const lacking = body.scopes.find((scope) => !caller.scopes.includes(scope));
      if (lacking)
        throw new SuretyError("forbidden", `This key can't give the scope ${lacking}, which it lacks.`);
      const { name, userId = name } = body;
      const scopes = [...new Set(body.scopes)];
      const key = { id: runtime.newId(), workspaceId, name, userId, scopes, createdAt: runtime.clock.now() };
      return http.json({ ...key, key: await issue(runtime.store.tenants, key) }, 201);
    },
  }),

  route({
    name: "revokeKey",
    summary: "Revoke a key, and the tokens that it minted",
    method: "delete",
    path: "/v1/keys/{keyId}",
    access: ["admin"],
    query: KeysQuery,
    replies: { 204: { description: "Its next request is refused, by every gateway." } },
    async handle({ http, runtime, callers, caller, params, query }) {
      const { workspaceId } = await callers.actingIn(caller, query.workspaceId);
      if (await runtime.store.tenants.revokeKey(workspaceId, params.keyId)) return http.body(null, 204);
      throw new SuretyError(
        "not_found",
        `There is no key "${params.keyId}" in this workspace. Check the id.`,
      );
    },
  }),

  route({
    name: "eraseUser",
    summary: "Cancel a user's runs, and delete all that is stored of the user",
    method: "delete",
    path: "/v1/users/{userId}",
    access: ["admin"],
    replies: {
      200: { description: "Nothing is left. The counts are of what this request removed.", json: Erased },
    },
    handle: async ({ http, runtime, settings, caller, params: { userId } }) =>
      http.json(
        await eraseUser(runtime, settings, { workspaceId: caller.workspaceId, userId }, caller.userId),
      ),
  }),

  route({
    name: "listWorkspaces",
    summary: "List workspaces",
    method: "get",
    path: "/v1/workspaces",
    access: "operator",
    replies: { 200: { description: "All of them.", json: WorkspaceList } },
    handle: async ({ http, runtime }) =>
      http.json({ workspaces: await runtime.store.tenants.listWorkspaces() }),
  }),

  route({
    name: "createWorkspace",
    summary: "Create a workspace",
    method: "post",
    path: "/v1/workspaces",
    access: "operator",
    body: WorkspaceRequest,
    replies: {
      201: { description: "It is new.", json: WorkspaceRequest },
      200: { description: "It was there already.", json: WorkspaceRequest },
    },
    handle: async ({ http, runtime, body }) =>
      http.json(body, (await runtime.store.tenants.createWorkspace(body.id)) ? 201 : 200),
  }),
];
