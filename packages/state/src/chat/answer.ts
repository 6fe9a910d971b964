import { Allow, parse } from "partial-json";
import { type RunResult, textOf } from "#contracts";
import type { ChatPart, OutputPart, TextPart, WithdrawnPart } from "./parts.ts";

/** A typed answer is read again once it has grown by this factor, so that the work stays linear in its length. */
const GROWTH = 1.02;

/** One reply of the model, from its first word until it is known to stand, or not to. */
export class Answer {
  readonly #id: string;
  readonly #typed: boolean;
  #text = "";
  #shownChars = 0;
  #shown: TextPart | OutputPart | undefined;

  constructor(id: string, typed: boolean) {
    this.#id = id;
    this.#typed = typed;
  }

  append(text: string): ChatPart[] {
    this.#text += text;
    if (this.#typed && this.#text.length < this.#shownChars * GROWTH) return [];
    return this.rewrite(this.#text);
  }

  /** The whole text, which may differ from what was streamed. It has yet to pass its checks. */
  rewrite(text: string): ChatPart[] {
    const [id, state] = [this.#shown?.id ?? this.#id, "streaming" as const];
    this.#text = text;
    this.#shownChars = text.length;
    if (!this.#typed) return text.trim() ? this.#show({ type: "text", id, text, state }) : [];
    const value = partialValue(text);
    return value === undefined ? [] : this.#show({ type: "output", id, value, state });
  }

  /** It was a remark on the way, which no check looks at. */
  keepAsRemark(text = this.#text): ChatPart[] {
    if (!text.trim()) return this.withdraw("interrupted");
    return this.#show({ type: "text", id: this.#shown?.id ?? this.#id, text, state: "done" });
  }

  confirm({ output, finalOutput }: RunResult): ChatPart[] {
    const id = this.#shown?.id ?? this.#id;
    if (output !== undefined) return this.#show({ type: "output", id, value: output, state: "done" });
    return this.#shown ? [{ ...this.#shown, state: "done" }] : this.keepAsRemark(textOf(finalOutput));
  }

  withdraw(reason: WithdrawnPart["reason"]): ChatPart[] {
    return this.#shown ? [{ type: "withdrawn", id: this.#shown.id, reason }] : [];
  }

  /** A reader can add to what it shows, but not change it. What doesn't continue it comes as a new part. */
  #show(part: TextPart | OutputPart): ChatPart[] {
    const continued = continuation(this.#shown, part);
    const withdrawn = continued ? [] : this.withdraw("interrupted");
    this.#shown = continued ?? { ...part, id: `${part.id}+` };
    return [...withdrawn, this.#shown];
  }
}

function continuation(shown: TextPart | OutputPart | undefined, next: TextPart | OutputPart) {
  if (shown?.type !== "text" || next.type !== "text")
    return !shown || shown.type === next.type ? next : undefined;
  if (next.text.startsWith(shown.text)) return next;
  return next.text.trim() === shown.text.trim() ? { ...next, text: shown.text } : undefined;
}

/** The object or list that the text has begun, perhaps inside a code block. */
function partialValue(text: string): unknown {
  const json = text.replace(/^\s*(?:```\w*\s*)?/, "");
  if (!/^[[{]/.test(json)) return undefined;
  try {
    // A number that is cut short would be a wrong number.
    return parse(json, Allow.COLLECTION | Allow.STR);
  } catch {
    return undefined;
  }
}
