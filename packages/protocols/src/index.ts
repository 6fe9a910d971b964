/* Other agents' protocols, served through the HTTP client, so that its key's scopes, workspace and limits hold. */
export { agentCard, serveA2a } from "./a2a/http.ts";
export { serveMcp } from "./mcp/http.ts";
export { serveMcpOverStdio } from "./mcp/stdio.ts";
export type { Peer } from "./peer.ts";
