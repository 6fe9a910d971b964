import { z } from "zod";
import { SuretyError } from "./errors.ts";
import { brief } from "./text.ts";

const ENTRY =
  /^(?:\*\.(?<domain>[^\s*/:@?#,\\]+)|(?<host>[^\s*/:@?#,\\]+|\[[\da-f:.]+\])(?::(?<port>\d+))?)$/i;

/** `hostname` is spelled as a URL spells it. Without a port, every port is meant. */
export type Host = { hostname: string; subdomains: boolean; port?: number };

const Host = z.string().transform((entry, context): Host => {
  const { domain, host, port } = ENTRY.exec(entry)?.groups ?? {};
  const url = URL.parse(`http://${domain ?? host ?? ""}:${port ?? ""}`);
  if (url) return { hostname: url.hostname, subdomains: !!domain, port: port ? Number(port) : undefined };
  context.addIssue("give a host such as example.com, *.example.com or localhost:3000");
  return z.NEVER;
});

export const AllowHosts = z.array(Host).min(1, "list at least one host");

export function listHosts(hosts: Host[]): string {
  return hosts
    .map(({ hostname, subdomains, port }) => `${subdomains ? "*." : ""}${hostname}${port ? `:${port}` : ""}`)
    .join(", ");
}

/** Throws a SuretyError for a URL that may not be visited. */
export function allowedUrl(hosts: Host[], text: string, base?: URL): URL {
  const refuse = (why: string) => new SuretyError("refused", `${brief(text, 200)} ${why}.`);
  const url = URL.parse(text, base?.href);
  if (!url || !/^https?:$/.test(url.protocol))
    throw refuse("is not a web address; give an http or https URL");
  if (url.username || url.password) throw refuse("holds credentials; leave them out of the URL");
  const urlPort = Number(url.port || (url.protocol === "https:" ? 443 : 80));
  const allowed = hosts.some(
    ({ hostname, subdomains, port = urlPort }) =>
      port === urlPort && (subdomains ? url.hostname.endsWith(`.${hostname}`) : url.hostname === hostname),
  );
  if (!allowed) throw refuse(`is not on an allowed host; use one of ${listHosts(hosts)}`);
  return url;
}
