import { posix } from "node:path";
import { isRecord } from "#base";
import type { RawPath } from "../snapshot/paths.ts";
import { testSettingsIn } from "../snapshot/settings.ts";

/* A new script, or a new tool's settings, may or may not bear on a check. Running it without them settles that. */

const INSTALL_HOOK = /^((pre|post)?(install|prepare)|prepublish)$/;
const TOOL_TABLE = /^\[+tool\.([\w-]+)/;

/** The changed manifest without its new scripts and tools, if they are all that changes its settings. */
export function withoutNewSettings(path: RawPath, before: Buffer, after: Buffer): Buffer | undefined {
  const name = posix.basename(path);
  const strip = name === "package.json" ? withoutNewScripts : name === "pyproject.toml" && withoutNewTools;
  if (!strip) return undefined;
  const hashOf = (content: Buffer) => testSettingsIn(path, content)?.hash;
  const [was, is] = [hashOf(before), hashOf(after)];
  if (was === undefined || is === undefined || was === is) return undefined;
  const decoder = new TextDecoder();
  const stripped = Buffer.from(strip(decoder.decode(before), decoder.decode(after)));
  return hashOf(stripped) === was ? stripped : undefined;
}

/** Hooks stay in, since they run unasked. */
function withoutNewScripts(before: string, after: string): string {
  const [old, now]: unknown[] = [JSON.parse(before), JSON.parse(after)];
  if (!isRecord(old) || !isRecord(now) || !isRecord(now.scripts)) return after;
  const known = isRecord(old.scripts) ? old.scripts : {};
  const kept = Object.entries(now.scripts).filter(
    ([name]) =>
      Object.hasOwn(known, name.replace(/^(pre|post)/, "")) || name in known || INSTALL_HOOK.test(name),
  );
  const scripts = kept.length > 0 || old.scripts ? Object.fromEntries(kept) : undefined;
  return `${JSON.stringify({ ...now, scripts }, null, 2)}\n`;
}

/** Cuts the text, because writing parsed TOML again would turn 1.0 into 1. */
function withoutNewTools(before: string, after: string): string {
  const tablesIn = (text: string) => text.split(/^(?=\[)/m);
  const toolOf = (table: string) => TOOL_TABLE.exec(table)?.[1];
  const kept = new Set([undefined, "pytest", ...tablesIn(before).map(toolOf)]);
  return tablesIn(after)
    .filter((table) => kept.has(toolOf(table)))
    .join("");
}
