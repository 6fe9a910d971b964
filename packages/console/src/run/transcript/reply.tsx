import { Message } from "#contracts";
import { isLoop, type RunState, rootOf } from "#state";
import { go, hrefOf } from "../../shell/route.ts";
import { useScope, useSession } from "../../shell/session.ts";
import { useDraft } from "../../ui/draft.ts";
import { Form, type Sending } from "../../ui/form.tsx";
import { checked } from "../../ui/problems.ts";

/** It stays when the run ends, and so does what is typed in it. */
export function Reply({ run }: { run: RunState }) {
  const { client } = useSession();
  const { runId, input, result, stopping } = run;
  const { conversationId, userId, agent, context, labels, locale, source, parent } = input;
  const draft = useDraft(`reply.${runId}`, { message: "" });
  const isTurn = conversationId !== undefined && !parent;
  const isOpen = isTurn || (!result && !stopping && isLoop(run, rootOf(run)));

  async function send({ isShown }: Sending) {
    const message = checked(Message, draft.values.message.trim());
    if (!isTurn) {
      await client.message(runId, message, { messageId: draft.id });
      return;
    }
    // The gateway knows whether a turn is at work: the message steers that one, or starts the next.
    const turn = { conversationId, userId, agentId: agent.id, context, labels, locale, source };
    const taken = await client.submit({ ...turn, runId: draft.id, request: message, onBusy: "steer" });
    if (isShown() && taken.runId !== runId && draft.values.message.trim() === message)
      go(`runs/${taken.runId}`);
  }

  if (!useScope("submit")) return null;
  const placeholder = isTurn
    ? `Reply as ${userId}`
    : isOpen
      ? "Add to the request"
      : "This run is in no conversation";
  return (
    <footer class="reply">
      <Form
        draft={draft}
        hrefOfRun={isTurn ? () => hrefOf("runs", { conversationId }) : undefined}
        onSubmit={send}
        actions={
          <>
            <textarea
              {...draft.field("message")}
              class="grow"
              rows={1}
              aria-label="Message"
              placeholder={placeholder}
              onKeyDown={(event) => {
                if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
                event.preventDefault();
                if (isOpen) event.currentTarget.form?.requestSubmit();
              }}
            />
            <button disabled={!isOpen}>Send</button>
          </>
        }
      />
    </footer>
  );
}
