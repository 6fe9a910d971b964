import { SuretyError } from "#base";
import { DEFAULT_WORKSPACE, WORKSPACE_HEADER } from "#contracts";
import type { Runtime } from "#runtime";
import { type Connection, createApp } from "./app.ts";
import { Occupancy } from "./callers/limits.ts";
import { startRelay } from "./feed/relay.ts";
import { startIngress } from "./ingress/ingress.ts";
import { adoptSchedules } from "./schedules/save.ts";
import { startTicker } from "./schedules/ticker.ts";
import type { GatewaySettings } from "./settings.ts";
import { startUpkeep } from "./tenants/upkeep.ts";
import { Watches } from "./watch/watches.ts";
import { startSender } from "./webhooks/sender.ts";

export type Gateway = {
  /** Answers every request, with a problem document for a path that it doesn't know. */
  fetch: (request: Request, connection?: Connection) => Promise<Response>;
  /** For a host's own requests: the operator's key acts in this workspace, which is created if it is new. */
  fetchIn: (workspaceId: string, request: Request) => Promise<Response>;
  /** Ends waits and streams, so call it before closing the HTTP server. Other requests are still answered. */
  stop(): Promise<void>;
};

/** Give the runtime a `maxOutageMs` of a few seconds: while the store is away, callers should get a 503. */
export async function startGateway(runtime: Runtime, settings: GatewaySettings): Promise<Gateway> {
  if (!/^[!-~]+$/.test(settings.operatorKey.trim())) {
    throw new SuretyError(
      "invalid_setting",
      "The operator's key must be ASCII without spaces. Set SURETY_API_KEY to a long random one.",
    );
  }
  const { nats, feed, workspaces = [], schedules, webhookHosts, passive } = settings;
  const known = new Set<string>();
  async function ensureWorkspace(id: string): Promise<void> {
    if (!known.has(id)) await runtime.store.tenants.createWorkspace(id);
    known.add(id);
  }
  for (const id of [DEFAULT_WORKSPACE, ...workspaces]) await ensureWorkspace(id);
  if (schedules) await adoptSchedules(runtime, settings, schedules);

  const watches = new Watches(runtime);
  const app = createApp({ runtime, settings, watches, uploads: new Occupancy("uploads") });
  const ingress = nats && startIngress(runtime, settings, nats);
  const relay = nats && feed && startRelay(runtime, feed, nats);
  const ticker = passive ? undefined : startTicker(runtime, settings);
  const sender = passive ? undefined : webhookHosts && startSender(runtime, webhookHosts);
  // The store in memory has nothing to count or purge.
  const upkeep = passive || !runtime.store.purge ? undefined : startUpkeep(runtime, settings);
  return {
    fetch: async (request, connection = {}) => app.fetch(request, connection),
    async fetchIn(workspaceId, request) {
      await ensureWorkspace(workspaceId);
      request.headers.set(WORKSPACE_HEADER, workspaceId);
      return app.fetch(request, {});
    },
    async stop() {
      watches.stop();
      await Promise.all([ingress?.stop(), ticker?.stop(), sender?.stop(), upkeep?.stop()]);
      await relay?.stop();
    },
  };
}
