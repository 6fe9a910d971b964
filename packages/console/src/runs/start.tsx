import { useLayoutEffect, useRef } from "preact/hooks";
import { type ArtifactRef, Budget, Id, Label, Message, type RunInput } from "#contracts";
import { AGENT_FAULTS, AgentChoice, chosenAgent } from "../agents/choice.tsx";
import { go, hrefOf } from "../shell/route.ts";
import { useScope, useSession } from "../shell/session.ts";
import { useDraft } from "../ui/draft.ts";
import { Field, Form, NoDefault, type Sending } from "../ui/form.tsx";
import { checked, FieldError, given } from "../ui/problems.ts";
import { Empty } from "../ui/states.tsx";
import { useTitle } from "../ui/title.ts";
import { Attachments, uploading } from "./attachments.tsx";
import { blankCheck, Checks, clausesOf } from "./checks.tsx";

/** A field has the name by which the gateway's refusals know it. */
const BLANK = {
  request: "",
  agentId: "",
  checks: [blankCheck(0)],
  attachments: [] as ArtifactRef[],
  "budget.maxModelCalls": "",
  "budget.maxCostUsd": "",
  conversationId: "",
  "source.repository": "",
};

function inputOf(runId: string, values: typeof BLANK): RunInput {
  function limit(name: "maxModelCalls" | "maxCostUsd") {
    const text = given(values[`budget.${name}`]);
    return checked(Budget.shape[name], text && Number(text), `budget.${name}`);
  }
  const request = checked(Message, values.request.trim(), "request");
  const acceptance = clausesOf(values.checks);
  const repository = checked(Id.optional(), given(values["source.repository"]), "source.repository");
  return {
    runId,
    request,
    ...chosenAgent(values.agentId),
    // With a conversation of its own, the run can be replied to.
    conversationId: checked(Label, given(values.conversationId) ?? runId, "conversationId"),
    attachments: values.attachments,
    budget: { maxModelCalls: limit("maxModelCalls"), maxCostUsd: limit("maxCostUsd") },
    ...(acceptance.length > 0 && { contract: { acceptance } }),
    ...(repository && { source: { repository } }),
  };
}

export function StartPage() {
  useTitle("New run");
  return (
    <main class="page narrow">
      <header>
        <h1>New run</h1>
      </header>
      {useScope("submit") ? (
        <StartForm />
      ) : (
        <Empty title="Starting a run needs a key with the scope “submit”" />
      )}
    </main>
  );
}

function StartForm() {
  const { client } = useSession();
  const draft = useDraft("new", BLANK);
  const request = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => request.current?.focus(), []);

  async function start({ isShown }: Sending) {
    if (uploading.value.length > 0) throw new FieldError("attachments", "Wait until the upload has ended.");
    const { runId } = await client.submit(inputOf(draft.id, draft.values));
    if (isShown()) go(`runs/${runId}`);
  }

  return (
    <Form
      draft={draft}
      hrefOfRun={(id) => hrefOf(`runs/${id}`)}
      fieldsAtFault={AGENT_FAULTS}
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
      <NoDefault />
      <Field label="Request" name="request">
        <textarea
          ref={request}
          {...draft.field("request")}
          rows={6}
          placeholder="What should the agent do?"
        />
      </Field>
      <AgentChoice otherwise="The default agent" field={draft.field("agentId")} />
      <Checks drafts={draft.values.checks} onChange={(checks) => draft.set({ checks })} />
      <Attachments
        files={draft.values.attachments}
        change={(edit) => draft.set({ attachments: edit(draft.values.attachments) })}
      />
      <details>
        <summary>Limits, conversation and repository</summary>
        <div class="columns">
          <Field label="Most model calls" name="budget.maxModelCalls" hint="Lowers the agent's own limit.">
            <input {...draft.field("budget.maxModelCalls")} inputMode="numeric" />
          </Field>
          <Field label="Most cost, in US dollars" name="budget.maxCostUsd" hint="Needs a model with prices.">
            <input {...draft.field("budget.maxCostUsd")} inputMode="decimal" />
          </Field>
          <Field label="Conversation" name="conversationId" hint="The run sees its earlier turns.">
            <input {...draft.field("conversationId")} />
          </Field>
          <Field
            label="Repository"
            name="source.repository"
            hint="A name from the config. The run returns a patch."
          >
            <input {...draft.field("source.repository")} />
          </Field>
        </div>
      </details>
    </Form>
  );
}
