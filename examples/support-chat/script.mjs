// What the scripted model says. It goes by the latest call and its result, since a chat has no fixed order.
import { call, together } from "surety/testing";

const THREE_DAYS = 3 * 86_400;

const OFFER = `I am sorry to hear that. I have found your order A-1017, a lamp for $129.00, and you need not send \
it back. I can return the whole amount to the card that you paid with, which takes up to three days. \
Please confirm the refund below.`;

const isPayment = ({ role, text }) => role === "tool" && text.includes("idempotencyKey");

export function reply({ messages, results }) {
  const paid = messages.some(isPayment);
  const called = results.length > 0 && messages.findLast(({ role }) => role === "assistant").calls[0].name;
  if (called === "sleep") return "Three days have passed. Has the $129.00 arrived?";
  if (called === "refund" && !paid) return "I have not refunded anything.";
  if (called === "refund")
    return together(
      "The $129.00 is on its way. I will ask you about it in three days.",
      call("sleep", { seconds: THREE_DAYS }),
    );
  if (paid) return "Your lamp is refunded already.";
  return together(OFFER, call("refund", { orderId: "A-1017", cents: 12_900 }));
}
