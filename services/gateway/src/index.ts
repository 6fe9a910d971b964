export { accept } from "./commands/accept.ts";
export { cancel, decideApproval, resolveEffect, sendMessage } from "./commands/operate.ts";
export { sendSignal, wake } from "./commands/signal.ts";
export { type Gateway, startGateway } from "./gateway.ts";
export type { GatewaySettings } from "./settings.ts";
