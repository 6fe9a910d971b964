import { defineAgent, defineConfig, defineTool, z } from "surety";
import { model } from "./model.mjs";

const Team = z.enum(["billing", "shipping"]);

const assign = defineTool({
  name: "assign",
  description: "Assign the ticket to a team.",
  input: z.object({ team: Team }),
  // The ticket's id comes from the caller, so the model can't get it wrong.
  context: z.object({ ticketId: z.string() }),
  // Assigning twice does no harm, so after a crash the call simply runs again.
  effect: "idempotent",
  // Call your help desk here.
  run: ({ team }, { context }) => `Ticket ${context.ticketId} is with ${team}.`,
});

export default defineConfig({
  agents: [
    defineAgent({
      id: "triage",
      model,
      instructions: "Read the ticket, and assign it to the team that can solve it.",
      tools: [assign],
      output: z.object({ team: Team, urgent: z.boolean() }),
      // No run completes on the model's word that it has assigned the ticket.
      contract: { acceptance: [{ id: "assigned", check: { kind: "calls", tool: "assign", count: 1 } }] },
    }),
  ],
});
