import type { ComponentChildren } from "preact";
import { type Approval, CONFIRM } from "#contracts";
import { approvalsOf, type UnknownEffect } from "#state";
import type { Moment } from "../run/history.ts";
import { useScope, useSession } from "../shell/session.ts";
import { type Fields, Form } from "../ui/form.tsx";
import { legible } from "../ui/format.ts";
import { useLoad } from "../ui/load.ts";
import { Ago, Facts } from "../ui/parts.tsx";
import { Arguments, Prose } from "../ui/text.tsx";

/** All that a run wants from a person at this moment. Only at the latest one can it be answered. */
export function Asks(moment: Moment) {
  const { run, isLatest } = moment;
  const questions = run.calls.flatMap(({ callId, question }) =>
    question === undefined ? [] : [{ callId, question }],
  );
  return (
    <>
      {approvalsOf(run).map((approval) => (
        <ApprovalCard
          key={`${approval.id} ${approval.requestedAt}`}
          approval={approval}
          isLatest={isLatest}
          mayBeInTurn={run.input.conversationId !== undefined || run.input.parent !== undefined}
        />
      ))}
      {questions.map((asked) => (
        <QuestionCard key={asked.callId} runId={run.runId} {...asked} isLatest={isLatest} />
      ))}
      {run.unknown.map((effect) => (
        <EffectCard key={effect.callId} effect={effect} {...moment} />
      ))}
    </>
  );
}

type CardProps = {
  kind: string;
  title: ComponentChildren;
  scope: "approve" | "submit";
  isLatest: boolean;
  children: ComponentChildren;
  actions: ComponentChildren;
  onSubmit: (fields: Fields) => Promise<unknown>;
};

function Card({ kind, title, scope, isLatest, children, actions, onSubmit }: CardProps) {
  const may = useScope(scope);
  return (
    <article class="card ask" aria-label={kind}>
      <h3 class="row">
        <span class="badge warn">{kind}</span>
        {title}
      </h3>
      {children}
      {isLatest && may && <Form onSubmit={onSubmit} actions={actions} />}
      {isLatest && !may && <small>{`Answering needs a key with the scope “${scope}”.`}</small>}
    </article>
  );
}

/** Enter in a note would press a form's first button, which must not decide for the person. */
const NoDefault = () => <button disabled hidden />;

function ApprovalCard(props: { approval: Approval; isLatest: boolean; mayBeInTurn: boolean }) {
  const { approval, isLatest, mayBeInTurn } = props;
  const { client } = useSession();
  const { id, runId, tool, reason, expiresAt } = approval;
  // Only the gateway knows the turns that wait behind this one.
  const open = useLoad(
    async () => (isLatest && mayBeInTurn ? client.approvals(runId) : []),
    [runId, isLatest],
    { everyMs: 3_000 },
  );
  const { messages = [] } = open.value?.find((other) => other.id === id) ?? approval;
  async function decide({ text }: Fields) {
    const decision = text("decision");
    if (decision === "approve" || decision === "deny")
      await client.decide(id, { decision, reason: text("reason") });
  }
  return (
    <Card
      kind="Approval"
      title={
        <>
          <code class="line grow">{tool === CONFIRM ? "" : legible(tool)}</code>
          {expiresAt && isLatest && (
            <small>
              expires <Ago at={expiresAt} />
            </small>
          )}
        </>
      }
      scope="approve"
      isLatest={isLatest}
      onSubmit={decide}
      actions={
        <>
          <NoDefault />
          <input class="grow" name="reason" aria-label="Reason" placeholder="Reason (optional)" />
          <button name="decision" value="deny">
            Deny
          </button>
          <button name="decision" value="approve" class="primary">
            Approve
          </button>
        </>
      }
    >
      <Prose text={reason} />
      {tool !== CONFIRM && <Arguments value={approval.arguments} />}
      {messages.length > 0 && <strong>The user has written since:</strong>}
      {messages.map((text) => (
        <Prose key={text} text={text} />
      ))}
    </Card>
  );
}

function QuestionCard(props: { runId: string; callId: string; question: string; isLatest: boolean }) {
  const { client } = useSession();
  const { runId, callId, question, isLatest } = props;
  return (
    <Card
      kind="Question"
      title={undefined}
      scope="submit"
      isLatest={isLatest}
      onSubmit={({ text }) => client.message(runId, text("answer") ?? "", { callId })}
      actions={
        <>
          <textarea
            class="grow"
            name="answer"
            rows={1}
            aria-label="Answer"
            placeholder="Your answer"
            required
          />
          <button class="primary">Answer</button>
        </>
      }
    >
      <Prose text={question} />
    </Card>
  );
}

function EffectCard({ effect, history, run, isLatest }: Moment & { effect: UnknownEffect }) {
  const { client } = useSession();
  const { callId, tool, idempotencyKey } = effect;
  const sent = history.ofCall(callId, "tool.started")?.data.arguments;
  async function resolve({ text }: Fields) {
    const outcome = text("outcome");
    if (outcome === "done" || outcome === "not_done")
      await client.resolve(run.runId, callId, { outcome, note: text("note") });
  }
  return (
    <Card
      kind="Unknown effect"
      title={<code class="line">{legible(tool)}</code>}
      scope="approve"
      isLatest={isLatest}
      onSubmit={resolve}
      actions={
        <>
          <NoDefault />
          <input class="grow" name="note" aria-label="Note" placeholder="What you found (optional)" />
          <button name="outcome" value="not_done">
            It did not happen
          </button>
          <button name="outcome" value="done">
            It happened
          </button>
        </>
      }
    >
      <p>
        Surety can't tell whether this call took effect, and won't repeat it. Look in the system that it acts
        on.
      </p>
      <Arguments value={sent ?? history.ofCall(callId, "tool.requested")?.data.arguments} />
      <Facts of={{ "Idempotency key": idempotencyKey && <code>{idempotencyKey}</code> }} />
    </Card>
  );
}
