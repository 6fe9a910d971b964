// Hands a ticket to the agent, and waits for the result: node submit.mjs T-1 "I was charged twice."
import { createClient } from "surety/client";

const { SURETY_URL: url = "http://127.0.0.1:7878", SURETY_API_KEY: apiKey = "" } = process.env;
const surety = createClient({ url, apiKey });
const [ticketId, request] = process.argv.slice(2);

try {
  // The run's id comes from the ticket's, so sending a ticket again starts no second run.
  const { runId } = await surety.submit({ runId: `ticket-${ticketId}`, request, context: { ticketId } });
  const { outcome, output } = await surety.wait(runId);
  console.log(runId, outcome, JSON.stringify(output));
  process.exitCode = outcome === "completed" ? 0 : 1;
} catch (error) {
  console.error(error.message);
  process.exitCode = 2;
}
