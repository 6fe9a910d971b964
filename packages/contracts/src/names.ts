import { z } from "zod";

/** Safe as a NATS subject token, a URL segment and a file name. */
export const Id = z.string().regex(/^[A-Za-z0-9_-]{1,128}$/, "use 1 to 128 letters, digits, _ or -");

/** A name that another system chose, such as a user's. Postgres text cannot hold NUL or half a character. */
export const Label = z
  .string()
  .min(1)
  .max(256)
  .regex(/^[^\p{Cc}\p{Cs}]*$/u, "leave out control characters");

export const Version = z
  .string()
  .regex(/^[A-Za-z0-9_.+-]{1,64}$/, "use 1 to 64 letters, digits, or any of _ . + -");

export const Sha256 = z.string().regex(/^[0-9a-f]{64}$/, "give a SHA-256 as 64 lower-case hex digits");

export const JsonSchema = z.record(z.string(), z.unknown());
export type JsonSchema = z.infer<typeof JsonSchema>;

export const AgentRef = z.strictObject({ id: Id, version: Version });
export type AgentRef = z.infer<typeof AgentRef>;

export type RunKey = { workspaceId: string; runId: string };

/** On whose behalf a run acts. */
export type Identity = RunKey & { userId: string };

/** Ids that the runtime makes start with `@`, which no caller's or model's id may hold. */
export const ROOT_TASK = "@root";
export const DEFAULT_WORKSPACE = "default";
export const DEFAULT_POOL = "default";

export const SERVICES = ["gateway", "planner", "scheduler", "executor", "finalizer"] as const;
export type ServiceName = (typeof SERVICES)[number];
