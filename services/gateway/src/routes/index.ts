import type { Route } from "../http/route.ts";
import { agentRoutes } from "./agents.ts";
import { approvalRoutes } from "./approvals.ts";
import { artifactRoutes } from "./artifacts.ts";
import { chatRoutes } from "./chat.ts";
import { conversationRoutes } from "./conversations.ts";
import { eventRoutes } from "./events.ts";
import { memoryRoutes } from "./memories.ts";
import { replayRoutes } from "./replay.ts";
import { runRoutes } from "./runs.ts";
import { scheduleRoutes } from "./schedules.ts";
import { signalRoutes } from "./signals.ts";
import { tenantRoutes } from "./tenants.ts";
import { usageRoutes } from "./usage.ts";
import { webhookRoutes } from "./webhooks.ts";

export const ROUTES: readonly Route[] = [
  ...runRoutes,
  ...signalRoutes,
  ...eventRoutes,
  ...conversationRoutes,
  ...chatRoutes,
  ...replayRoutes,
  ...approvalRoutes,
  ...artifactRoutes,
  ...memoryRoutes,
  ...scheduleRoutes,
  ...webhookRoutes,
  ...usageRoutes,
  ...tenantRoutes,
  ...agentRoutes,
];
