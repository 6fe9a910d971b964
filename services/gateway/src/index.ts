export { accept } from "./commands/accept.ts";
export { cancel, decideApproval, resolveEffect, sendMessage } from "./commands/operate.ts";
export { sendSignal, wake } from "./commands/signal.ts";
export { type Gateway, startGateway } from "./gateway.ts";
export { putSchedule, setPaused } from "./schedules/save.ts";
export { startTicker } from "./schedules/ticker.ts";
export type { GatewaySettings } from "./settings.ts";
export type { Post } from "./webhooks/post.ts";
export { startSender } from "./webhooks/sender.ts";
