import { openai } from "surety";
import { call, say, startScriptedModel } from "surety/testing";

/** The scripted model's replies. It goes by a few words, and by the instructions if they mention refunds. */
function script({ system, user, step }) {
  const billing = /refund/i.test(system) ? /charged|invoice|refund/i : /charged|invoice/i;
  const team = billing.test(user) ? "billing" : "shipping";
  return step === 0 ? call("assign", { team }) : say({ team, urgent: /twice|today/i.test(user) });
}

// SURETY_MODEL names a real model. Its key is OPENAI_API_KEY, and OPENAI_BASE_URL names another provider.
const name = process.env.SURETY_MODEL;
export const scripted = name ? undefined : await startScriptedModel(script, { record: false });
export const model = openai({ model: name || "scripted", ...(scripted && { baseURL: scripted.url }) });
