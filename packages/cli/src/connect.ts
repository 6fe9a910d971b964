import { SuretyError } from "#base";
import { type Client, type ClientOptions, createClient } from "#client";
import type { ProjectFlags } from "./flags.ts";
import { DEV, dataDirOf, stackOr, stackOrDatabase, waitForRestart } from "./local/find.ts";

/** `isLive` is false when only the database is there, so that no run moves. */
type Use<Result> = (client: Client, stack: { isLive: boolean }) => Promise<Result>;

/** Somebody is watching a stack that a command starts for itself, and would rather hear of an outage than sit it out. */
const AT_A_TERMINAL_MS = 60_000;

/** Finds the gateway: the one that the environment names, else the local stack's, else one in this process. */
export function withClient<Result>(flags: ProjectFlags, use: Use<Result>): Promise<Result> {
  return connect(flags, use, { loadsConfig: true });
}

/** For commands that only read the log. The config is the user's code, and may be broken, so it is not loaded. */
export function withReadingClient<Result>(flags: ProjectFlags, use: Use<Result>): Promise<Result> {
  return connect(flags, use, { loadsConfig: false });
}

async function connect<Result>(
  flags: ProjectFlags,
  use: Use<Result>,
  { loadsConfig }: { loadsConfig: boolean },
) {
  const named = namedClient(flags);
  if (named) return use(named, { isLive: true });
  const found = await stackOrDatabase(flags, "set SURETY_URL and SURETY_API_KEY");
  if ("url" in found) return use(clientFor(flags, found), { isLive: true });

  try {
    const { findConfig, loadProject, loneGateway, projectOf } = await import("#host");
    const project = loadsConfig
      ? await loadProject(findConfig(flags), dataDirOf(flags))
      : projectOf({}, ".", "empty config");
    const gateway = await loneGateway(project, found.databaseUrl);
    const fetch = (url: string, init: RequestInit) => gateway.fetch(new Request(url, init));
    const client = clientFor(flags, { url: "http://localhost", apiKey: gateway.apiKey, fetch });
    return await use(client, { isLive: false }).finally(() => gateway.stop());
  } finally {
    await found.stop();
  }
}

/**
 * Like `withClient`, but starts a whole stack where none is up. The one that it finds may be another
 * command's, and end with it. Then it starts its own after all, on which the run goes on.
 */
export async function withLiveClient<Result>(flags: ProjectFlags, use: (client: Client) => Promise<Result>) {
  const named = namedClient(flags);
  if (named) return use(named);

  const reach = () =>
    stackOr(dataDirOf(flags), async () =>
      (await import("./local/start.ts")).startLocalStack(
        { ...flags, port: 0, retryForMs: AT_A_TERMINAL_MS },
        "surety run",
      ),
    );
  let stack = await reach();
  let reaching: Promise<unknown> | undefined;

  async function reachAgain() {
    if (stack.by === DEV) await waitForRestart(dataDirOf(flags));
    return reach();
  }

  async function fetchFromStack(url: string, init: RequestInit): Promise<Response> {
    const { pathname, search } = new URL(url);
    const send = () => fetch(new URL(pathname + search, stack.url), init);
    return send().catch(async (error: unknown) => {
      if ("stop" in stack || init.signal?.aborted) throw error;
      reaching ??= reachAgain()
        .then((reached) => (stack = reached))
        .finally(() => (reaching = undefined));
      await reaching;
      return send();
    });
  }

  try {
    return await use(clientFor(flags, { ...stack, fetch: fetchFromStack }));
  } finally {
    await reaching?.catch(() => {});
    if ("stop" in stack) await stack.stop();
  }
}

function namedClient(flags: ProjectFlags): Client | undefined {
  const { SURETY_URL: url, SURETY_API_KEY: apiKey } = process.env;
  if (!url) return undefined;
  if (apiKey) return clientFor(flags, { url, apiKey });
  throw new SuretyError(
    "invalid_setting",
    "SURETY_URL is set and SURETY_API_KEY is not. Set both, or neither.",
  );
}

function clientFor({ workspace }: ProjectFlags, options: ClientOptions): Client {
  return createClient({ ...options, workspaceId: workspace });
}
