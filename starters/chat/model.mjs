import { openai } from "surety";
import { call, say, startScriptedModel } from "surety/testing";

/** The scripted model's replies. It knows two things: to list orders, and to cancel one. */
function script({ last, results }) {
  const [result] = results;
  if (result === undefined)
    return /cancel/i.test(last) ? call("cancel_order", { orderId: "A-17" }) : call("list_orders", {});
  if (result.includes("Cancelled A-17")) return say("Your order A-17 is cancelled.");
  if (result.includes("lamp")) return say("You have one order: A-17, a lamp. Shall I cancel it?");
  return say("I have changed nothing.");
}

// SURETY_MODEL names a real model. Its key is OPENAI_API_KEY, and OPENAI_BASE_URL names another provider.
const name = process.env.SURETY_MODEL;
export const scripted = name ? undefined : await startScriptedModel(script, { record: false });
export const model = openai({ model: name || "scripted", ...(scripted && { baseURL: scripted.url }) });
