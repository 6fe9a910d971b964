import { allowedUrl, type Host } from "#base";
import { causeOf, mayHaveArrived } from "./failure.ts";

const MAX_REDIRECTS = 10;
/** Any other header may be a credential, whatever its name, so it doesn't follow to another origin. */
const PUBLIC_HEADERS = ["accept", "accept-language", "connection", "content-type", "idempotency-key"];

export type Outgoing = { url: URL; method: string; headers: Headers; body?: string };

/** `request` is the last hop, which got the response. `unfollowed` says why that is still a redirect. */
export type Answer = { request: Outgoing; response: Response; unfollowed?: string };

/** Follows redirects by hand, so that each hop meets the allow-list. */
export async function exchange(
  request: Outgoing,
  hosts: Host[],
  signal: AbortSignal,
  hops = 0,
): Promise<Answer> {
  const { url, ...init } = request;
  const response = await fetch(url, { ...init, redirect: "manual", signal });
  const location = response.headers.get("location");
  if (location === null || ![301, 302, 303, 307, 308].includes(response.status)) return { request, response };
  if (hops === MAX_REDIRECTS) return { request, response, unfollowed: `there were ${MAX_REDIRECTS} already` };

  let next: Outgoing | undefined;
  try {
    // Fetch gives a header's bytes as Latin-1, and servers write an address in UTF-8.
    const target = allowedUrl(hosts, Buffer.from(location, "latin1").toString(), url);
    next = redirected(request, response.status, target);
    const answer = await exchange(next, hosts, signal, hops + 1);
    await response.body?.cancel().catch(() => undefined);
    return answer;
  } catch (error) {
    if (next && !isRead(next.method) && mayHaveArrived(error)) throw error;
    // The request itself was answered, and a failure to follow must not hide that.
    return { request, response, unfollowed: causeOf(error) };
  }
}

function redirected({ url, method, headers, body }: Outgoing, status: number, target: URL): Outgoing {
  const becomesGet = status === 303 ? method !== "HEAD" : status <= 302 && method === "POST";
  const kept = [...headers].filter(([name]) => target.origin === url.origin || PUBLIC_HEADERS.includes(name));
  return { url: target, headers: new Headers(kept), ...(becomesGet ? { method: "GET" } : { method, body }) };
}

export function isRead(method: string): boolean {
  return method === "GET" || method === "HEAD";
}
