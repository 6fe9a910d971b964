import { randomBytes } from "node:crypto";
import { setImmediate } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import { brief, SuretyError } from "#base";
import { DEFAULT_WORKSPACE, Id } from "#contracts";
import { type Key, type Runtime, SCOPES, type Scope, sha256, type Tenants } from "#runtime";
import { DEFAULT_LIMITS, type GatewaySettings, type Limits, TOKEN_LIMITS } from "../settings.ts";

export type Caller = Pick<Key, "id" | "workspaceId" | "userId" | "scopes" | "runId" | "conversation"> & {
  operator: boolean;
  limits: Limits;
  /** False once the key is revoked or has expired. A stream that stays open asks again. */
  isStillValid(): Promise<boolean>;
};

/** Who may use a route: the operator alone, any key, or a key with one of these scopes. */
export type Access = "operator" | "any key" | readonly Scope[];

/** A browser token reads one run. A conversation token acts as one user in one conversation. */
export type TokenKind = "run" | "conversation";

export const isToken = ({ runId, conversation }: Pick<Key, "runId" | "conversation">) =>
  !!(runId ?? conversation);

export class Callers {
  readonly #tenants: Tenants;
  readonly #operatorHash: string;
  readonly #operator: Caller;
  /** The hashes of the keys that were found at their last use. It spares no look-up, so revoking stays immediate. */
  readonly #valid = new LRUCache<string, true>({ max: 50_000 });
  readonly #toRecheck = new Set<string>();
  #rechecking: Promise<Set<string>> | undefined;
  /** None is ever deleted. */
  readonly #workspaces = new Set<string>();

  constructor(tenants: Tenants, { operatorKey, limits }: GatewaySettings) {
    this.#tenants = tenants;
    this.#operatorHash = sha256(operatorKey.trim());
    this.#operator = {
      id: "operator",
      workspaceId: DEFAULT_WORKSPACE,
      userId: "operator",
      scopes: [...SCOPES],
      operator: true,
      limits: { ...DEFAULT_LIMITS, ...limits },
      isStillValid: async () => true,
    };
  }

  /** Only a browser token may come in the query: URLs end up in logs, and EventSource can send no header. */
  async identify(authorization: string | undefined, tokenInQuery: string | undefined): Promise<Caller> {
    const bearer = bearerIn(authorization);
    const secret = bearer ?? tokenInQuery;
    if (!secret)
      throw new SuretyError("unauthorized", 'Send a key in the header "Authorization: Bearer <key>".');

    // Hashes are compared, so the time that takes says nothing about a key.
    const hash = sha256(secret);
    if (bearer && hash === this.#operatorHash) return this.#operator;
    const key = await this.#tenants.findKey(hash);
    if (!key || !(bearer || key.runId)) {
      this.#valid.delete(hash);
      const what = bearer ? "key" : "browser token";
      throw new SuretyError(
        "unauthorized",
        `This ${what} is unknown, revoked or expired. Ask for a new one.`,
      );
    }
    this.#valid.set(hash, true);
    return {
      ...key,
      operator: false,
      limits: isToken(key) ? TOKEN_LIMITS : this.#operator.limits,
      isStillValid: () => this.#recheck(hash),
    };
  }

  /** Silent streams wake together, at each poll, so they share one query. */
  async #recheck(hash: string): Promise<boolean> {
    this.#toRecheck.add(hash);
    this.#rechecking ??= setImmediate().then(async () => {
      const hashes = [...this.#toRecheck];
      this.#toRecheck.clear();
      this.#rechecking = undefined;
      return new Set(await this.#tenants.validAmong(hashes));
    });
    return (await this.#rechecking).has(hash);
  }

  /** Without asking the store. */
  wasValid(authorization: string | undefined, tokenInQuery: string | undefined): boolean {
    const hash = sha256(bearerIn(authorization) ?? tokenInQuery ?? "");
    return hash === this.#operatorHash || this.#valid.has(hash);
  }

  /** Only the operator may act in another workspace than the key's own. */
  async actingIn(caller: Caller, workspaceId = caller.workspaceId): Promise<Caller> {
    if (workspaceId === caller.workspaceId) return caller;
    if (!caller.operator)
      throw new SuretyError("forbidden", "Only the operator's key can name another workspace.");
    if (!this.#workspaces.has(workspaceId)) {
      if (!Id.safeParse(workspaceId).success || !(await this.#tenants.hasWorkspace(workspaceId))) {
        const name = JSON.stringify(brief(workspaceId, 200));
        throw new SuretyError(
          "not_found",
          `There is no workspace ${name}. Create it first, or check the name.`,
        );
      }
      this.#workspaces.add(workspaceId);
    }
    return { ...caller, workspaceId };
  }
}

const bearerIn = (authorization = "") => /^Bearer +(\S+)$/i.exec(authorization)?.[1];

export function authorize(
  caller: Caller,
  route: { access: Access; tokens?: readonly TokenKind[] },
  runId: string | undefined,
) {
  const { access } = route;
  if (caller.conversation) {
    if (route.tokens?.includes("conversation")) return;
    throw new SuretyError("forbidden", "A conversation token can only send, read, answer and cancel.");
  }
  if (caller.runId) {
    if (route.tokens?.includes("run") && caller.runId === (runId ?? caller.runId)) return;
    throw new SuretyError("forbidden", "A browser token can only read the output of its own run.");
  }
  if (access === "any key" || caller.operator) return;
  if (access === "operator") throw new SuretyError("forbidden", "This needs the operator's key.");
  requireScope(caller, ...access);
}

/** A key needs one of these. A token has no scopes: the route says what it may do. */
export function requireScope(caller: Caller, ...scopes: Scope[]): void {
  if (isToken(caller) || scopes.some((scope) => caller.scopes.includes(scope))) return;
  throw new SuretyError("forbidden", `This needs a key with the scope ${scopes.join(" or ")}.`);
}

const DEFAULT_TOKEN_SECONDS = 3600;

export async function issueToken(
  { store, clock, newId }: Runtime,
  minter: Caller,
  grant: Pick<Key, "userId" | "runId" | "conversation">,
  seconds = DEFAULT_TOKEN_SECONDS,
): Promise<{ token: string; expiresAt: number }> {
  const createdAt = clock.now();
  const expiresAt = createdAt + seconds * 1000;
  const token = await issue(store.tenants, {
    id: newId(),
    name: grant.runId ? "browser token" : "conversation token",
    scopes: [],
    mintedBy: minter.operator ? undefined : minter.id,
    workspaceId: minter.workspaceId,
    ...grant,
    createdAt,
    expiresAt,
  });
  return { token, expiresAt };
}

/** Stores a new key, and returns its secret. The prefix lets a scanner tell one that has leaked. */
export async function issue(tenants: Tenants, key: Key): Promise<string> {
  const secret = `surety_${isToken(key) ? "token" : "key"}_${randomBytes(32).toString("base64url")}`;
  await tenants.createKey(key, sha256(secret));
  return secret;
}
