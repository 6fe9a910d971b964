import type { Agent } from "node:http";
import { getProxyForUrl } from "proxy-from-env";

/** A model that is served on this machine is out of any proxy's reach, and NO_PROXY often forgets to say so. */
const LOCAL_SERVER = /^http:\/\/(localhost|127(\.\d+){3}|\[::1\])(:\d+)?\//;

/** Kept, so that connections are reused. */
const agents = new Map<string, Promise<Agent>>();

/** The proxy that HTTPS_PROXY, HTTP_PROXY and NO_PROXY choose for a URL, or "". Node 20 doesn't read them. */
export function proxyFor(url: string): string {
  if (LOCAL_SERVER.test(url)) return "";
  const proxy = getProxyForUrl(url);
  if (!proxy) return "";
  // `proxy:3128` means plain HTTP, as it does to curl. The library would lend it the scheme of the URL.
  return Object.values(process.env).includes(proxy) ? proxy : proxy.replace(/^https:/, "http:");
}

export function proxyAgentFor(url: string): Promise<Agent> | undefined {
  const proxy = proxyFor(url);
  if (!proxy) return undefined;
  const tunnels = url.startsWith("https:");
  const key = `${tunnels} ${proxy}`;
  if (!agents.has(key)) agents.set(key, createAgent(proxy, tunnels));
  return agents.get(key);
}

async function createAgent(proxy: string, tunnels: boolean): Promise<Agent> {
  const options = { keepAlive: true };
  return tunnels
    ? new (await import("https-proxy-agent")).HttpsProxyAgent(proxy, options)
    : new (await import("http-proxy-agent")).HttpProxyAgent(proxy, options);
}
