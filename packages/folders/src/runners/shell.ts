import type { Placed } from "../room/room.ts";
import type { RawPath } from "../snapshot/paths.ts";

const SOURCES = /(^|[;&|]|\bthen|\bdo)\s*(\.|source)\s/m;
const OWN_EXIT = /(^\s*|[;&|{)]\s*|\b(?:then|else|do)\s+)exit(?=\s*($|[;}]|0\b|"?\$))/gm;

/** Only code that a shell script sources can end it or disarm it. Such a script gets its control as text. */
export function withShellControls(scripts: { path: RawPath; text: string }[]): Placed[] {
  if (!scripts.some(({ text }) => SOURCES.test(text))) return [];
  const mayGoOn = scripts.some(({ text }) => /\bset \+(\w*e|o errexit)/.test(text));
  return scripts.flatMap(({ path, text }) => {
    if (!/^[\w./-]+$/.test(path) || /^\s*exec [^\d<>]/m.test(text)) return [];
    const lines = text
      .split("\n")
      .map((line) => (/\b(awk|sh -c|perl)\b/.test(line) ? line : line.replaceAll(OWN_EXIT, "$1surety_exit")));
    const stopsAtErrors = !mayGoOn && /^set -(\w*e|o errexit)/m.test(text);
    const watch = SOURCES.test(text) ? `; surety_watch ${path} ${stopsAtErrors ? "e" : ""}` : "";
    lines.splice(text.startsWith("#!") ? 1 : 0, 0, `. "$SURETY_KIT/script.sh"${watch}`);
    return {
      path,
      content: Buffer.from(`${lines.join("\n")}\nsurety_end ${path}\n`, "latin1"),
      executable: true,
    };
  });
}
