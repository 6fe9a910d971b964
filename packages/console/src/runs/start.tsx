import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { ulid } from "ulid";
import { type ArtifactRef, MAX_ARTIFACT_BYTES } from "#contracts";
import { AgentChoice, chosenAgent } from "../agents/choice.tsx";
import { go } from "../shell/route.ts";
import { useSession } from "../shell/session.ts";
import { Field, type Fields, Form } from "../ui/form.tsx";
import { legible, size } from "../ui/format.ts";
import { useTitle } from "../ui/title.ts";
import { Checks, clausesOf, type Draft } from "./checks.tsx";

export function StartPage() {
  useTitle("New run");
  const { client } = useSession();
  // One id for the form, so that sending it again after a lost reply can't start a second run.
  const [runId] = useState(() => ulid());
  const [files, setFiles] = useState<File[]>([]);
  const [drafts, setDrafts] = useState<Draft[]>([{ key: 0, kind: "command", text: "", failsFirst: false }]);
  const request = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => request.current?.focus(), []);

  async function upload(file: File): Promise<ArtifactRef> {
    if (file.size > MAX_ARTIFACT_BYTES) {
      throw new Error(`${file.name} is larger than ${size(MAX_ARTIFACT_BYTES)}. Remove it, or split it.`);
    }
    return client.artifacts.upload(file, { mediaType: await mediaTypeOf(file), name: file.name });
  }

  async function start({ text }: Fields) {
    const number = (name: string) => (text(name) === undefined ? undefined : Number(text(name)));
    const [acceptance, repository] = [clausesOf(drafts), text("repository")];
    const attachments: ArtifactRef[] = [];
    for (const file of files) attachments.push(await upload(file));
    await client.submit({
      runId,
      request: text("request") ?? "",
      ...chosenAgent(text("agent")),
      conversationId: text("conversation"),
      attachments,
      budget: { maxModelCalls: number("maxModelCalls"), maxCostUsd: number("maxCostUsd") },
      ...(acceptance.length > 0 && { contract: { acceptance } }),
      ...(repository && { source: { repository } }),
    });
    go(`runs/${runId}`);
  }

  return (
    <main class="page narrow">
      <header>
        <h1>New run</h1>
      </header>
      <Form
        onSubmit={start}
        actions={
          <>
            <button class="primary">Start run</button>
            <small>
              <kbd>Ctrl</kbd> <kbd>Enter</kbd>
            </small>
          </>
        }
      >
        <Field label="Request">
          <textarea ref={request} name="request" rows={6} required placeholder="What should the agent do?" />
        </Field>
        <AgentChoice otherwise="The default agent" />
        <Checks drafts={drafts} onChange={setDrafts} />
        <Attachments files={files} onChange={setFiles} />
        <details>
          <summary>Limits, conversation and repository</summary>
          <div class="columns">
            <Field label="Most model calls" hint="Lowers the agent's own limit.">
              <input name="maxModelCalls" type="number" min={0} />
            </Field>
            <Field label="Most cost, in US dollars" hint="Needs a model with prices.">
              <input name="maxCostUsd" type="number" min={0} step="any" />
            </Field>
            <Field label="Conversation" hint="The run sees its earlier turns.">
              <input name="conversation" />
            </Field>
            <Field label="Repository" hint="A name from the config. The run returns a patch.">
              <input name="repository" />
            </Field>
          </div>
        </details>
      </Form>
    </main>
  );
}

/** A browser goes by the name alone: it has no type for source code, and takes `.ts` for video. */
async function mediaTypeOf(file: File): Promise<string> {
  if (/^(text|image)\/|json|pdf/.test(file.type)) return file.type;
  const start = new Uint8Array(await file.slice(0, 8000).arrayBuffer());
  return start.includes(0) ? file.type || "application/octet-stream" : "text/plain";
}

function Attachments({ files, onChange }: { files: File[]; onChange: (files: File[]) => void }) {
  const picker = useRef<HTMLInputElement>(null);
  return (
    <fieldset class="field">
      <legend>Attachments</legend>
      {files.map((file, index) => (
        <div key={index} class="row">
          <span class="line">{legible(file.name)}</span>
          <small>{size(file.size)}</small>
          <button
            type="button"
            class="quiet"
            aria-label={`Remove ${file.name}`}
            onClick={() => onChange(files.toSpliced(index, 1))}
          >
            ×
          </button>
        </div>
      ))}
      <div class="row">
        <button type="button" onClick={() => picker.current?.click()}>
          Attach files
        </button>
      </div>
      <input
        ref={picker}
        type="file"
        multiple
        hidden
        onChange={({ currentTarget }) => {
          onChange([...files, ...(currentTarget.files ?? [])]);
          currentTarget.value = "";
        }}
      />
    </fieldset>
  );
}
