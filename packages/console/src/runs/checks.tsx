import type { Check, Clause } from "#contracts";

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

export type Draft = { key: number; kind: keyof typeof KINDS; text: string; failsFirst: boolean };

const canFailFirst = ({ kind }: Draft) => kind === "command" || kind === "file";

export function clausesOf(drafts: Draft[]): Clause[] {
  return drafts
    .filter(({ text }) => text.trim())
    .map((draft, index) => ({
      id: `check-${index + 1}`,
      check: KINDS[draft.kind].check(draft.text.trim()),
      failsFirst: (canFailFirst(draft) && draft.failsFirst) || undefined,
    }));
}

export function Checks({ drafts, onChange }: { drafts: Draft[]; onChange: (drafts: Draft[]) => void }) {
  const edit = (index: number, draft: Draft) => onChange(drafts.with(index, draft));
  const key = (drafts.at(-1)?.key ?? 0) + 1;
  return (
    <fieldset class="field">
      <legend>Checks</legend>
      {drafts.map((draft, index) => (
        <div key={draft.key} class="row">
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
        </div>
      ))}
      <div class="row">
        <button
          type="button"
          onClick={() => onChange([...drafts, { key, kind: "command", text: "", failsFirst: false }])}
        >
          Add a check
        </button>
        <small>The run is completed only if every check passes.</small>
      </div>
    </fieldset>
  );
}
