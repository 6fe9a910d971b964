import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { type Client, createClient, type Whoami } from "#client";
import { Cell } from "../ui/cell.ts";

/** `workspaces` are those to which the key can switch. */
export type Session = { client: Client; me: Whoami; workspaces: string[] };

/** Whether the last request reached the gateway. The client retries in silence, and a page must not look live. */
export const reachable = new Cell(true);

async function watchedFetch(url: string, init: RequestInit): Promise<Response> {
  try {
    const response = await fetch(url, init);
    reachable.value = response.status < 502;
    return response;
  } catch (error) {
    if (!init.signal?.aborted) reachable.value = false;
    throw error;
  }
}

/** `workspaceId` was chosen earlier in this tab, so it counts only if the key is the operator's and it exists. */
export async function openSession(apiKey: string, workspaceId?: string): Promise<Session> {
  const url = new URL("..", location.href).href;
  const options = { url, apiKey, fetch: watchedFetch, reconnectMs: Infinity };
  const client = createClient(options);
  const me = await client.whoami();
  const workspaces = me.operator ? (await client.workspaces.list()).map(({ id }) => id) : [];
  if (workspaceId === undefined || !workspaces.includes(workspaceId)) return { client, me, workspaces };
  return { client: createClient({ ...options, workspaceId }), me: { ...me, workspaceId }, workspaces };
}

export const SessionContext = createContext<Session | undefined>(undefined);

export function useSession(): Session {
  const session = useContext(SessionContext);
  if (!session) throw new Error("This part of the console is shown only after signing in.");
  return session;
}

export function useScope(scope: Whoami["scopes"][number]): boolean {
  return useSession().me.scopes.includes(scope);
}
