import { useLayoutEffect, useRef } from "preact/hooks";
import { Check, type Clause } from "#contracts";
import { Problem } from "../ui/form.tsx";
import { checked } from "../ui/problems.ts";

const KINDS = {
  command: { label: "Command succeeds", example: "npm test", check: (run) => ({ kind: "command", run }) },
  file: { label: "File exists", example: "docs/report.md", check: (path) => ({ kind: "file", path }) },
  judge: {
    label: "A model judges",
    example: "The report names its sources",
    check: (statement) => ({ kind: "judge", statement, seesAnswer: true }),
  },
  calls: { label: "A tool was called", example: "refund", check: (tool) => ({ kind: "calls", tool }) },
  human: {
    label: "A person confirms",
    example: "Does the page look right?",
    check: (question) => ({ kind: "human", question }),
  },
} satisfies Record<string, { label: string; example: string; check: (text: string) => Check }>;

type Draft = { key: number; kind: keyof typeof KINDS; text: string; failsFirst: boolean };

export const blankCheck = (key: number): Draft => ({ key, kind: "command", text: "", failsFirst: false });

const fieldOf = ({ key }: Draft) => `check-${key}`;

const canFailFirst = ({ kind }: Draft) => kind === "command" || kind === "file";

export function clausesOf(drafts: Draft[]): Clause[] {
  return drafts
    .filter(({ text }) => text.trim())
    .map((draft, index) => ({
      id: `check-${index + 1}`,
      check: checked(Check, KINDS[draft.kind].check(draft.text.trim()), fieldOf(draft)),
      failsFirst: (canFailFirst(draft) && draft.failsFirst) || undefined,
    }));
}

export function Checks({ drafts, onChange }: { drafts: Draft[]; onChange: (drafts: Draft[]) => void }) {
  const edit = (index: number, draft: Draft) => onChange(drafts.with(index, draft));
  const key = (drafts.at(-1)?.key ?? 0) + 1;
  const [last, isAdded] = [useRef<HTMLInputElement>(null), useRef(false)];
  useLayoutEffect(() => {
    if (isAdded.current) last.current?.focus();
    isAdded.current = false;
  });
  function add() {
    isAdded.current = true;
    onChange([...drafts, blankCheck(key)]);
  }
  return (
    <fieldset class="field">
      <legend>Checks</legend>
      {drafts.map((draft, index) => (
        <div key={draft.key} class="row check">
          <select
            aria-label={`Kind of check ${index + 1}`}
            value={draft.kind}
            onChange={(event) => edit(index, { ...draft, kind: event.currentTarget.value as Draft["kind"] })}
          >
            {Object.entries(KINDS).map(([kind, { label }]) => (
              <option key={kind} value={kind}>
                {label}
              </option>
            ))}
          </select>
          <input
            ref={index === drafts.length - 1 ? last : undefined}
            name={fieldOf(draft)}
            class="grow"
            aria-label={`Check ${index + 1}`}
            placeholder={KINDS[draft.kind].example}
            value={draft.text}
            onInput={(event) => edit(index, { ...draft, text: event.currentTarget.value })}
          />
          <label class="row muted" title="The check must fail before the work starts, or it proves nothing.">
            <input
              type="checkbox"
              disabled={!canFailFirst(draft)}
              checked={canFailFirst(draft) && draft.failsFirst}
              onChange={(event) => edit(index, { ...draft, failsFirst: event.currentTarget.checked })}
            />
            Fails first
          </label>
          <button
            type="button"
            class="quiet"
            aria-label={`Remove check ${index + 1}`}
            onClick={() => onChange(drafts.toSpliced(index, 1))}
          >
            ×
          </button>
          <Problem of={fieldOf(draft)} />
        </div>
      ))}
      <div class="row">
        <button type="button" onClick={add}>
          Add a check
        </button>
        <small>The run is completed only if every check passes.</small>
      </div>
    </fieldset>
  );
}
