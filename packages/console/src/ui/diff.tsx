import { diffWordsWithSpace } from "diff";
import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { useStart } from "./text.tsx";

/** Past this many edits the lines have little in common, and comparing them would stall the page. */
const MAX_EDITS = 200;

type Kind = "heading" | "added" | "removed" | undefined;

/** Neighbouring lines of one kind. */
type Block = { kind: Kind; text: string };

function kindOf(line: string): Kind {
  if (/^(diff |index |--- |\+\+\+ |@@)/.test(line)) return "heading";
  if (line.startsWith("+")) return "added";
  return line.startsWith("-") ? "removed" : undefined;
}

function blocksOf(text: string): Block[] {
  const blocks: Block[] = [];
  for (const line of text.split("\n")) {
    const [kind, last] = [kindOf(line), blocks.at(-1)];
    if (last && last.kind === kind) last.text += `\n${line}`;
    else blocks.push({ kind, text: line });
  }
  return blocks;
}

/** One side of a replacement, with the words marked that the other side lacks. */
function marked(removed: Block, added: Block, side: "added" | "removed"): ComponentChildren {
  const [sign, Mark] = side === "added" ? (["+", "ins"] as const) : (["-", "del"] as const);
  const signed = ({ text }: Block) => text.replace(/(^|\n)[-+]/g, `$1${sign}`);
  return diffWordsWithSpace(signed(removed), signed(added), { maxEditLength: MAX_EDITS })?.map((change) => {
    if (change[side]) return <Mark>{change.value}</Mark>;
    return change.added || change.removed ? null : change.value;
  });
}

function contentOf(block: Block, before: Block | undefined, after: Block | undefined): ComponentChildren {
  if (block.kind === "removed" && after?.kind === "added") return marked(block, after, "removed");
  if (block.kind === "added" && before?.kind === "removed") return marked(before, block, "added");
  return undefined;
}

/** A unified diff. */
export function Diff({ text }: { text: string }) {
  const { shown, more } = useStart(text.replace(/\n$/, ""));
  const blocks = useMemo(
    () =>
      blocksOf(shown).map((block, index, all) => (
        <span key={index} class={block.kind}>
          {contentOf(block, all[index - 1], all[index + 1]) ?? block.text}
          {"\n"}
        </span>
      )),
    [shown],
  );
  return (
    <>
      <pre class="diff" tabIndex={0}>
        {blocks}
      </pre>
      {more}
    </>
  );
}
