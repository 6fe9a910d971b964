import { existsSync } from "node:fs";
import type { Browser } from "playwright-core";
import type { Host } from "#base";
import { brief, messageOf, SuretyError } from "#base";
import { cleanEnvironment, findProgram } from "../shell/toolchains.ts";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const ON_MAC = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome";

export type ChromiumSettings = { allowHosts: Host[]; executablePath?: string; sandbox?: "none" };

export async function launchChromium(settings: ChromiumSettings, dir: string): Promise<Browser> {
  const { chromium } = await import("playwright-core").catch((cause) => {
    throw new SuretyError(
      "no_browser",
      "The browser needs playwright-core; run npm install playwright-core.",
      { cause },
    );
  });
  const executablePath = settings.executablePath ?? findChromium(dir);
  try {
    return await chromium.launch({
      executablePath,
      env: { ...cleanEnvironment(), PATH: "/usr/bin:/bin" },
      // Chromium's own sandbox refuses to start as root.
      chromiumSandbox:
        process.getuid?.() !== 0 && (settings.sandbox ?? process.env.SURETY_SANDBOX) !== "none",
      args: [
        `--host-resolver-rules=${resolverRules(settings.allowHosts)}`,
        // A proxy would resolve names in the browser's place, and WebRTC needs none resolved.
        "--no-proxy-server",
        "--webrtc-ip-handling-policy=disable_non_proxied_udp",
        "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
        "--disable-quic",
      ],
      // The executor decides how it stops. Chromium ends when its pipe closes.
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
    });
  } catch (error) {
    throw new SuretyError(
      "no_browser",
      `Chromium can't start (${brief(messageOf(error), 200)}). Check executablePath, or where user namespaces are refused set sandbox: "none".`,
    );
  }
}

export function installedChromium(dir: string): string | undefined {
  return findProgram(NAMES, dir) ?? [ON_MAC].find((path) => existsSync(path));
}

function findChromium(dir: string): string {
  const found = installedChromium(dir);
  if (found) return found;
  throw new SuretyError(
    "no_browser",
    "Chromium is not on PATH; install it, or give browser() its executablePath.",
  );
}

/**
 * Every connection passes the resolver, even one to a bare address. Playwright's routes would miss
 * redirects and WebSockets. The first rule that matches holds.
 */
function resolverRules(hosts: Host[]): string {
  const allowed = hosts.map(({ hostname, subdomains, port }) =>
    port === undefined
      ? `EXCLUDE ${subdomains ? "*." : ""}${hostname.replace(/^\[|\]$/g, "")}`
      : `MAP ${hostname}:${port} ${hostname}:${port}`,
  );
  return [...allowed, "MAP * ~NOTFOUND"].join(",");
}
