import { z } from "zod";
import type { NatsOptions } from "#adapters";
import { SuretyError } from "#base";

const whole = (least: number, most: number) => {
  const advice = `Set it to a whole number from ${least} to ${most}`;
  return z
    .string()
    .regex(/^\d+$/, advice)
    .transform(Number)
    .pipe(z.int().min(least, advice).max(most, advice));
};
const oneOf = <const Words extends string[]>(...words: Words) =>
  z.enum(words, `Set it to one of ${words.join(", ")}`);
const list = z.string().transform((text) => text.split(/[\s,]+/).filter(Boolean));

const NatsVariables = z.object({
  NATS_URL: z.string("Set it to nats://user:password@host:4222"),
  NATS_CA: z.string().optional(),
  NATS_CERT: z.string().optional(),
  NATS_KEY: z.string().optional(),
  NATS_CREDS: z.string().optional(),
  NATS_NKEY: z.string().optional(),
  SURETY_NATS_DOMAIN: z
    .string()
    .regex(/^[^\s.*>]+$/, "Set it to the name of a JetStream domain, which has no dot, space or wildcard")
    .optional(),
  SURETY_NATS_REPLICAS: whole(1, 5).optional(),
});

const Variables = z.object({
  DATABASE_URL: z.string("Set it to postgres://user:password@host:5432/database"),
  ...NatsVariables.shape,
  SURETY_API_KEY: z.string().optional(),
  SURETY_HOST: z.string().default("127.0.0.1"),
  SURETY_PORT: whole(0, 65_535).optional(),
  SURETY_SLOTS: whole(1, 10_000).optional(),
  SURETY_POOLS: list.optional(),
  SURETY_CORS: list.optional(),
  SURETY_REQUESTS_PER_SECOND: whole(1, 1_000_000).optional(),
  SURETY_DATABASE_CONNECTIONS: whole(1, 1000).optional(),
  SURETY_MIGRATE: oneOf("on", "off").default("on"),
  SURETY_MODEL_RETRY_MS: whole(0, Number.MAX_SAFE_INTEGER).optional(),
  SURETY_DRAIN_SECONDS: whole(0, 86_400).default(110),
  SURETY_LOG_LEVEL: oneOf("debug", "info", "warn", "error", "silent").default("info"),
});

export type Settings = z.infer<typeof Variables>;

export const readSettings = (env: NodeJS.ProcessEnv): Settings => read(Variables, env);

export const readNatsOptions = (env: NodeJS.ProcessEnv) => natsOptionsOf(read(NatsVariables, env));

/** Naming the return type would bring the types of `pg`, which users lack, into those of `surety/testing`. */
export function natsOptionsOf(settings: z.infer<typeof NatsVariables>) {
  return {
    url: settings.NATS_URL,
    tls: { caFile: settings.NATS_CA, certFile: settings.NATS_CERT, keyFile: settings.NATS_KEY },
    credsFile: settings.NATS_CREDS,
    nkeyFile: settings.NATS_NKEY,
    domain: settings.SURETY_NATS_DOMAIN,
    replicas: settings.SURETY_NATS_REPLICAS,
  } satisfies NatsOptions;
}

/** An empty variable counts as unset, because compose passes on one that it was not given as empty. */
function read<Values>(variables: z.ZodType<Values>, env: NodeJS.ProcessEnv): Values {
  const given = Object.entries(env).flatMap(([name, value]) => (value?.trim() ? [[name, value.trim()]] : []));
  const parsed = variables.safeParse(Object.fromEntries(given));
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map(({ path: [name], code, message }) => {
    return `${String(name)} is ${code === "invalid_type" ? "not set" : "not valid"}. ${message}.`;
  });
  throw new SuretyError("invalid_setting", problems.join(" "));
}
