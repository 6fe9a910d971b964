import { parse, stringify } from "lossless-json";
import type { AgentRef } from "#contracts";

const whole = new Intl.NumberFormat("en");
const relative = new Intl.RelativeTimeFormat("en", { style: "narrow" });

export const count = (value: number) => whole.format(value);
export const words = (name: string) => name.replaceAll("_", " ");
export const agentName = ({ id, version }: AgentRef) => `${id}@${version}`;

export function counted(value: number, noun: string): string {
  return `${count(value)} ${noun}${value === 1 ? "" : "s"}`;
}

export function dollars(value: number): string {
  return `$${value.toFixed(value > 0 && value < 0.1 ? 4 : 2)}`;
}

export function size(bytes: number): string {
  if (bytes < 1000) return `${bytes} B`;
  return bytes < 1e6 ? `${(bytes / 1e3).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

export function duration(ms: number): string {
  if (ms < 1000) return `${Math.max(0, Math.round(ms))} ms`;
  if (ms < 60_000) return `${(ms / 1000).toFixed(1)} s`;
  const minutes = Math.floor(ms / 60_000);
  if (minutes < 60) return `${minutes}m ${Math.floor(ms / 1000) % 60}s`;
  return `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
}

export function ago(at: number, now: number): string {
  const minutes = Math.trunc((at - now) / 60_000);
  if (minutes === 0) return "just now";
  if (Math.abs(minutes) < 60) return relative.format(minutes, "minute");
  if (Math.abs(minutes) < 48 * 60) return relative.format(Math.trunc(minutes / 60), "hour");
  return relative.format(Math.trunc(minutes / (24 * 60)), "day");
}

/** Control characters, direction overrides and invisible tags. Joiners stay: scripts and emoji need them. */
const UNSEEN = /(?![\t\n]|\r\n)[\p{Cc}\u200b\u202a-\u202e\u2060\u2066-\u2069\u{e0000}-\u{e007f}]/gu;

/** Spells out what would hide or reorder text, so that a person approves what the tool will get. */
export function legible(text: string): string {
  return text.replace(UNSEEN, (unseen) => {
    const code = (unseen.codePointAt(0) ?? 0).toString(16).toUpperCase();
    return `‹U+${code.padStart(4, "0")}›`;
  });
}

/** Evidence must keep its digits, and JSON.parse would round a long id. */
export function indented(json: string): string {
  try {
    return stringify(parse(json), null, 2) ?? json;
  } catch {
    return json;
  }
}
