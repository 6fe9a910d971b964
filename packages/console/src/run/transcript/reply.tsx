import { Message } from "#contracts";
import { isLoop, type RunState, rootOf } from "#state";
import { go, hrefOf } from "../../shell/route.ts";
import { useScope, useSession } from "../../shell/session.ts";
import { useDraft } from "../../ui/draft.ts";
import { Form, type Sending } from "../../ui/form.tsx";
import { takeOverTyping } from "../../ui/keys.ts";
import { checked } from "../../ui/problems.ts";

/** It stays when the run ends, and what is typed in it goes along to the conversation's other turns. */
export function Reply({ run }: { run: RunState }) {
  const { client } = useSession();
  const { runId, input, result, stopping } = run;
  const { conversationId, userId, agent, context, labels, locale, source, parent } = input;
  const isTurn = conversationId !== undefined && !parent;
  const isOpen = isTurn || (!result && !stopping && isLoop(run, rootOf(run)));
  const draft = useDraft(`reply.${JSON.stringify(isTurn ? [conversationId, userId] : runId)}`, {
    message: "",
  });

  /** Gives the id of the run that took the message. */
  async function deliver(message: Message): Promise<string> {
    if (!isTurn) return (await client.message(runId, message, { messageId: draft.id })).runId;
    // The gateway knows whether a turn is at work: the message steers that one, or starts the next.
    const turn = { conversationId, userId, agentId: agent.id, context, labels, locale, source };
    return (await client.submit({ ...turn, runId: draft.id, request: message, onBusy: "steer" })).runId;
  }

  async function send({ isShown }: Sending) {
    const sent = draft.values.message;
    const taker = await deliver(checked(Message, sent.trim()));
    const typed = draft.values.message;
    if (typed === sent) {
      if (isShown() && taker !== runId) go(`runs/${taker}`);
    } else if (typed.startsWith(sent)) {
      // Left before the words that were typed meanwhile, it would be sent again with them.
      draft.set({ message: typed.slice(sent.length) });
    }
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
              ref={takeOverTyping}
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
