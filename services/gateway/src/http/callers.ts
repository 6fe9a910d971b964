import { randomBytes } from "node:crypto";
import { SuretyError } from "#base";
import { DEFAULT_WORKSPACE } from "#contracts";
import { type Key, SCOPES, type Scope, sha256, type Tenants } from "#runtime";
import { DEFAULT_LIMITS, type GatewaySettings, type Limits, TOKEN_LIMITS } from "../settings.ts";

export type Caller = Pick<Key, "id" | "workspaceId" | "userId" | "scopes" | "runId"> & {
  operator: boolean;
  limits: Limits;
  /** False once the key is revoked or has expired. A stream that stays open asks again. */
  isStillValid(): Promise<boolean>;
};

/** Who may use a route: the operator alone, any key, or a key with one of these scopes. */
export type Access = "operator" | "any key" | readonly Scope[];

export class Callers {
  readonly #tenants: Tenants;
  readonly #operatorHash: string;
  readonly #operator: Caller;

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
    const bearer = /^Bearer +(\S+)$/i.exec(authorization ?? "")?.[1];
    const secret = bearer ?? tokenInQuery;
    if (!secret)
      throw new SuretyError("unauthorized", 'Send a key in the header "Authorization: Bearer <key>".');

    // Hashes are compared, so the time that takes says nothing about a key.
    const hash = sha256(secret);
    if (bearer && hash === this.#operatorHash) return this.#operator;
    const key = await this.#tenants.findKey(hash);
    if (!key || !(bearer || key.runId)) {
      const what = bearer ? "key" : "browser token";
      throw new SuretyError(
        "unauthorized",
        `This ${what} is unknown, revoked or expired. Ask for a new one.`,
      );
    }
    return {
      ...key,
      operator: false,
      limits: key.runId ? TOKEN_LIMITS : this.#operator.limits,
      isStillValid: async () => (await this.#tenants.findKey(hash)) !== undefined,
    };
  }
}

export function authorize(
  caller: Caller,
  route: { access: Access; tokens?: boolean },
  runId: string | undefined,
) {
  const { access } = route;
  if (caller.runId) {
    if (route.tokens && caller.runId === (runId ?? caller.runId)) return;
    throw new SuretyError("forbidden", "A browser token can only read the output of its own run.");
  }
  if (access === "any key" || caller.operator) return;
  if (access === "operator") throw new SuretyError("forbidden", "This needs the operator's key.");
  if (!access.some((scope) => caller.scopes.includes(scope))) {
    throw new SuretyError("forbidden", `This needs a key with the scope ${access.join(" or ")}.`);
  }
}

/** Stores a new key, and returns its secret. The prefix lets a scanner tell one that has leaked. */
export async function issue(tenants: Tenants, key: Key): Promise<string> {
  const secret = `surety_${key.runId ? "token" : "key"}_${randomBytes(32).toString("base64url")}`;
  await tenants.createKey(key, sha256(secret));
  return secret;
}
