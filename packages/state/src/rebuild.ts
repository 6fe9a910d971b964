import type { Encoding, Prompt, PromptMessage, RunEvent } from "#contracts";
import { messagesOf, transcriptOf, withPictures } from "./transcript.ts";

/** The content of a manifest's `preamble`. */
export type Preamble = Omit<Prompt, "maxOutputTokens"> & {
  encoding: Encoding;
  /** Artifacts, each a list of messages, that come before `messages`. They hold a conversation's earlier turns. */
  blocks?: string[];
};

type ReadText = (sha256: string) => Promise<string>;

/** The start of the prompt that a preamble stands for. */
export async function openingOf(
  { encoding: _, blocks = [], ...prompt }: Preamble,
  readText: ReadText,
): Promise<Prompt> {
  const earlier = await Promise.all(
    blocks.map(async (sha256): Promise<PromptMessage[]> => JSON.parse(await readText(sha256))),
  );
  return { ...prompt, messages: [...earlier.flat(), ...prompt.messages] };
}

/** One link of a manifest's `rewritten` chain. Requests that begin alike share their first links. */
export type MessageLink = { previous?: string; message: PromptMessage };

/** Rebuilds what a model was asked from the log and its artifacts alone. No user code runs. */
export async function rebuildPrompt(
  { data: { manifest, taskId } }: RunEvent<"model.requested">,
  events: readonly RunEvent[],
  read: (sha256: string, as: "utf8" | "base64") => Promise<string>,
): Promise<{ encoding: Encoding; prompt: Prompt }> {
  const readText = (sha256: string) => read(sha256, "utf8");
  const preamble: Preamble = JSON.parse(await readText(manifest.preamble));
  const opening = await openingOf(preamble, readText);
  const { history, maxOutputTokens } = manifest;
  const rewritten: PromptMessage[] = [];
  for (let sha256 = manifest.rewritten; sha256; ) {
    const link: MessageLink = JSON.parse(await readText(sha256));
    rewritten.push(link.message);
    sha256 = link.previous;
  }
  const range = history ? events.filter(({ seq }) => seq >= history.from && seq <= history.to) : [];
  const own = messagesOf(transcriptOf(range, taskId, { pictures: true }));
  const shown = await withPictures(own, (sha256) => read(sha256, "base64"));
  const messages = [...opening.messages, ...shown, ...rewritten.reverse()];
  return { encoding: preamble.encoding, prompt: { ...opening, messages, maxOutputTokens } };
}
