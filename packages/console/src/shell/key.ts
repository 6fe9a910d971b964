import { ulid } from "ulid";
import { Cell } from "../ui/cell.ts";
import { forgetDrafts } from "../ui/draft.ts";
import { chooseWorkspace, workspace } from "./workspace.ts";

/** A key lasts as long as its tab does: a port on this machine may be another program's tomorrow. */
const KEY = "surety.key";

/**
 * Names the sign-in that a tab's key belongs to. Signing out removes the copy that all tabs share, so a tab
 * that was on another site meanwhile finds out when it comes back.
 */
const SIGN_IN = "surety.signIn";

/** The key to use, or to try. Only one that the gateway has taken is stored, or passed to another tab. */
export const apiKey = new Cell<string | null>(null);

/** Why the last key that was tried is of no use. */
export const refusal = new Cell<string | undefined>(undefined);
const refused = new Set<string>();

const otherTabs = new BroadcastChannel(KEY);
type TabMessage = "ask" | { key: string };
const tellTabs = (message: TabMessage) => otherTabs.postMessage(message);

const isSignedOut = () =>
  sessionStorage.getItem(KEY) !== null && sessionStorage.getItem(SIGN_IN) !== localStorage.getItem(SIGN_IN);

function storedKey(): string | null {
  const key = sessionStorage.getItem(KEY);
  return key === null || refused.has(key) || isSignedOut() ? null : key;
}

export function keepKey(key: string): void {
  const signIn = localStorage.getItem(SIGN_IN) ?? ulid();
  localStorage.setItem(SIGN_IN, signIn);
  sessionStorage.setItem(SIGN_IN, signIn);
  sessionStorage.setItem(KEY, key);
  refusal.value = undefined;
  apiKey.value = key;
}

/** Goes back to the tab's last good key, or else to another tab's. */
export function refuseKey(key: string, why: string): void {
  refused.add(key);
  refusal.value = why;
  apiKey.value = storedKey();
  if (!apiKey.value) tellTabs("ask");
}

export function signOut(): void {
  localStorage.removeItem(SIGN_IN);
  followSignOut();
}

function followSignOut(): void {
  if (!isSignedOut()) return;
  sessionStorage.clear();
  forgetDrafts();
  apiKey.value = null;
  workspace.value = undefined;
}

/** `#key=KEY` signs in, and `&workspace=ID&run=ID` opens a run too. A browser sends no fragment to any server. */
function takeKeyFromAddress(): void {
  if (!location.hash.startsWith("#key=")) return;
  const given = new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B"));
  const run = given.get("run");
  chooseWorkspace(given.get("workspace") ?? undefined);
  apiKey.value = given.get("key") || apiKey.value;
  location.replace(run ? `#/runs/${encodeURIComponent(run)}` : "#/runs");
}

export function watchForKeys(): void {
  followSignOut();
  apiKey.value = storedKey();
  takeKeyFromAddress();
  addEventListener("hashchange", takeKeyFromAddress);
  addEventListener("storage", followSignOut);
  addEventListener("pageshow", followSignOut);
  otherTabs.onmessage = ({ data }: MessageEvent<TabMessage>) => {
    const key = storedKey();
    if (data === "ask") {
      if (key) tellTabs({ key });
    } else if (!apiKey.value && !refused.has(data.key)) apiKey.value = data.key;
  };
  if (!apiKey.value) tellTabs("ask");
}
