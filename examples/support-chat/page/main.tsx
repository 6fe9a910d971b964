import { Chat, useChat } from "@ai-sdk/react";
import {
  DefaultChatTransport,
  getToolName,
  isToolUIPart,
  lastAssistantMessageIsCompleteWithApprovalResponses,
  type UIMessage,
} from "ai";
import { useEffect, useState } from "react";
import { createRoot } from "react-dom/client";
import { createConversationClient } from "surety/client";

type Session = { url: string; token: string; conversationId: string };
type Refund = { orderId: string; cents: number };

const session: Session = await (await fetch("/session", { method: "POST" })).json();
const conversation = createConversationClient(session);
const chat = new Chat<UIMessage>({
  id: session.conversationId,
  messages: await conversation.messages(),
  transport: new DefaultChatTransport({
    api: `${session.url}/v1/chat?replay=true`,
    headers: { authorization: `Bearer ${session.token}` },
  }),
  sendAutomaticallyWhen: lastAssistantMessageIsCompleteWithApprovalResponses,
});

const describe = ({ orderId, cents }: Refund) => `$${(cents / 100).toFixed(2)} for order ${orderId}`;

/** A message that may not have arrived is sent again, which its id makes harmless. */
const tryAgain = () => (chat.lastMessage?.role === "user" ? chat.regenerate() : chat.resumeStream());

function Part({ part }: { part: UIMessage["parts"][number] }) {
  if (part.type === "text") return <p>{part.text}</p>;
  if (part.type === "data-approval")
    return <p>Our staff's approval: {(part.data as { status: string }).status}</p>;
  if (!isToolUIPart(part) || getToolName(part) !== "refund") return null;
  if (part.state !== "approval-requested") return null;

  const decide = (approved: boolean) => void chat.addToolApprovalResponse({ id: part.approval.id, approved });
  return (
    <p>
      Refund {describe(part.input as Refund)}? <button onClick={() => decide(true)}>Confirm</button>{" "}
      <button onClick={() => decide(false)}>Decline</button>
    </p>
  );
}

function Support() {
  const { messages, sendMessage, status, error } = useChat({ chat, resume: true });
  const [ledger, setLedger] = useState<Refund[]>([]);
  useEffect(() => {
    void fetch("/ledger").then(async (reply) => setLedger(await reply.json()));
  }, [status]);
  const busy = status === "submitted" || status === "streaming";

  return (
    <main>
      <h1>Support</h1>
      <div role="log" aria-busy={busy}>
        {messages.map(({ id, role, parts }) => (
          <article key={id} className={role}>
            {parts.map((part, index) => (
              <Part key={index} part={part} />
            ))}
          </article>
        ))}
      </div>
      {error && (
        <p role="alert">
          {error.message} <button onClick={() => void tryAgain()}>Try again</button>
        </p>
      )}
      <form action={(form) => void sendMessage({ text: form.get("text") as string })}>
        <input name="text" aria-label="Message" placeholder="My lamp arrived broken." required />
        <button disabled={busy}>Send</button>
      </form>
      <h2>Refunds paid</h2>
      <ul>
        {ledger.map((refund, index) => (
          <li key={index}>{describe(refund)}</li>
        ))}
      </ul>
    </main>
  );
}

createRoot(document.getElementById("root") as HTMLElement).render(<Support />);
