import { useRef } from "preact/hooks";
import { SuretyError } from "#base";
import { ApprovalDecision, CONFIRM, Message, Resolution } from "#contracts";
import { approvalIdOf } from "#state";
import { useSession } from "../shell/session.ts";
import { useLoad } from "../ui/load.ts";
import { Facts } from "../ui/parts.tsx";
import { checked, given } from "../ui/problems.ts";
import { Arguments, Prose } from "../ui/text.tsx";
import { standingOf } from "./ask.ts";
import { type AskProps, Card } from "./card.tsx";

export function AskCard({ ask, history }: AskProps) {
  if (ask.type === "approval.requested") return <ApprovalCard ask={ask} history={history} />;
  if (ask.type === "input.requested") return <QuestionCard ask={ask} history={history} />;
  return <EffectCard ask={ask} history={history} />;
}

function ApprovalCard(props: AskProps<"approval.requested">) {
  const { ask, history } = props;
  const { client } = useSession();
  const { callId, tool, reason, expiresAt } = ask.data;
  const messages = useMessages(props);
  const call = history.ofCall(callId, "tool.requested")?.data;
  const output = call?.clauseId
    ? history.all("candidate.proposed", ask.seq).findLast(({ data }) => data.taskId === call.taskId)?.data
        .text
    : undefined;
  return (
    <Card
      {...props}
      kind="Approval"
      title={tool === CONFIRM ? "" : tool}
      scope="approve"
      expiresAt={expiresAt}
      field={["Reason", "Reason (optional)"]}
      choices={{ deny: "Deny", approve: "Approve" }}
      send={(text, decision) =>
        client.decide(
          approvalIdOf(ask.runId, callId),
          checked(ApprovalDecision, { decision, reason: given(text) }),
        )
      }
    >
      <Prose text={reason} />
      {tool !== CONFIRM && <Arguments value={ask.data.arguments} />}
      {output !== undefined && <Quoted title="The output to confirm" texts={[output]} />}
      {messages.length > 0 && <Quoted title="The user has written since" texts={messages} />}
    </Card>
  );
}

function Quoted({ title, texts }: { title: string; texts: string[] }) {
  return (
    <blockquote>
      <small>{title}</small>
      {texts.map((text, index) => (
        <Prose key={index} text={text} />
      ))}
    </blockquote>
  );
}

/** Only the gateway knows the turns that wait behind this one. What it last said stays once the card is closed. */
function useMessages({ ask, history }: AskProps<"approval.requested">): string[] {
  const { client } = useSession();
  const { conversationId, parent } = history.latest.input;
  const isAsked = (conversationId !== undefined || parent !== undefined) && !standingOf(ask, history);
  const open = useLoad(async () => (isAsked ? client.approvals(ask.runId) : []), [], {
    everyMs: isAsked ? 3000 : undefined,
  });
  const known = useRef(ask.data.messages ?? []);
  const id = approvalIdOf(ask.runId, ask.data.callId);
  known.current = open.value?.find((approval) => approval.id === id)?.messages ?? known.current;
  return known.current;
}

function QuestionCard(props: AskProps<"input.requested">) {
  const { client } = useSession();
  const { runId, data } = props.ask;
  return (
    <Card
      {...props}
      kind="Question"
      scope="submit"
      field={["Answer", "Your answer"]}
      send={(text) => client.message(runId, checked(Message, text), { callId: data.callId })}
    >
      <Prose text={data.question} />
    </Card>
  );
}

function EffectCard(props: AskProps<"tool.finished" | "effect.resolved">) {
  const { ask, history } = props;
  const { client } = useSession();
  const { callId } = ask.data;
  const requested = history.ofCall(callId, "tool.requested")?.data;
  const started = history.ofCall(callId, "tool.started")?.data;

  async function resolve(text: string, outcome: string) {
    // The gateway knows only the call, and would take this for a word on a contradiction that came since.
    await history.catchUp(client, ask.runId);
    if (standingOf(ask, history)) throw new SuretyError("not_open", "This has been resolved already.");
    await client.resolve(ask.runId, callId, checked(Resolution, { outcome, note: given(text) }));
  }

  return (
    <Card
      {...props}
      kind={ask.type === "tool.finished" ? "Unknown effect" : "Contradiction"}
      title={requested?.tool}
      scope="approve"
      field={["Note", "What you found (optional)"]}
      choices={{ not_done: "It did not happen", done: "It happened" }}
      send={resolve}
    >
      {ask.type === "tool.finished" ? (
        <p>
          Surety couldn't tell whether this call took effect, and won't repeat it. Look in the system that it
          acts on.
        </p>
      ) : (
        <div class="notice bad">
          <strong>
            {ask.data.outcome === "done"
              ? "A person found that this did not happen, but its late result says that it did. Don't send it again."
              : "A person found that this happened, but its late result says that it failed. Look again."}
          </strong>
          <Prose text={ask.data.observation} />
        </div>
      )}
      <Arguments value={started?.arguments ?? requested?.arguments} />
      <Facts of={{ "Idempotency key": started?.idempotencyKey && <code>{started.idempotencyKey}</code> }} />
    </Card>
  );
}
