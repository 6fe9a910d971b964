type OAuth = { clientId: string; clientSecret: string; scope?: string; issuer?: string };

export type Server =
  | { command: string; args?: string[]; env?: Record<string, string>; cwd?: string }
  | { url: string; headers?: Record<string, string>; oauth?: OAuth };

export type Address = { command: string; args?: string[] } | { url: string };

/** Without arguments or a query, which may hold a key. */
export function nameOf(server: Address): string {
  return `MCP server ${"url" in server ? new URL(server.url).host : server.command}`;
}
