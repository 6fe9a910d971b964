import { useState } from "preact/hooks";
import { isRecord, wholeCharacters } from "#base";
import { count, legible } from "./format.ts";
import { Facts } from "./parts.tsx";

/* Whatever users, models and tools wrote is shown through these, as text and never as markup. */

const FIRST_CHARS = 20_000;

/** Laying out megabytes would stall the slider, so a long text is shown in steps. */
export function useStart(text: string) {
  const [chars, setChars] = useState(FIRST_CHARS);
  const more = text.length > chars && (
    <button type="button" class="more" onClick={() => setChars(chars * 10)}>
      Show more ({count(text.length - chars)} characters left)
    </button>
  );
  return { shown: legible(wholeCharacters(text.slice(0, chars))), more };
}

export function Prose({ text }: { text: string }) {
  const { shown, more } = useStart(text);
  return (
    <>
      <p class="prose" dir="auto">
        {shown}
      </p>
      {more}
    </>
  );
}

export function Code({ text }: { text: string }) {
  const { shown, more } = useStart(text);
  return (
    <>
      <pre tabIndex={0}>{shown}</pre>
      {more}
    </>
  );
}

export function Json({ value }: { value: unknown }) {
  return <Code text={JSON.stringify(value, null, 2) ?? "none"} />;
}

/** A call's arguments by name, so that a command or a file's content reads as it was written. */
export function Arguments({ value }: { value: unknown }) {
  if (!isRecord(value) || Object.keys(value).length === 0) return <Json value={value} />;
  const shown = Object.entries(value).map(([name, argument]) => [
    legible(name),
    typeof argument === "string" && argument ? (
      <Code text={argument} />
    ) : (
      <div class="not-text">
        <Json value={argument} />
      </div>
    ),
  ]);
  return (
    <div class="arguments">
      <Facts of={Object.fromEntries(shown)} />
    </div>
  );
}
