import type { CallToolResult } from "@modelcontextprotocol/server";
import { z } from "zod";
import { patchOf } from "#audit";
import type { Client } from "#client";
import { Outcome, Proof, type RunResult, textOf } from "#contracts";

const MAX_PATCH_BYTES = 2 ** 20;

export const Summary = z.object({
  runId: z.string(),
  outcome: Outcome,
  stopReason: z.string(),
  assurance: z
    .string()
    .describe("What `completed` rests on: checked, judged, none, or stubbed, which proves nothing."),
  answer: z.string(),
  output: z.unknown().optional().describe("The answer as a value, where the agent has a schema for it."),
  clauses: z.array(z.object({ id: z.string(), status: z.string(), detail: z.string() })),
  proof: Proof.optional(),
  unresolved: z.array(z.string()),
  patch: z.string().optional().describe("The proved change, for `git apply`. Absent over 1 MiB."),
});

export async function resultOf(client: Client, runId: string, result: RunResult): Promise<CallToolResult> {
  const { outcome, stopReason, assurance, output, proof } = result;
  const isCompleted = outcome === "completed";
  const patch = isCompleted
    ? await patchOf(await client.events(runId), client.artifacts.download)
    : undefined;
  const summary: z.infer<typeof Summary> = {
    runId,
    outcome,
    stopReason,
    assurance,
    answer: textOf(result.finalOutput),
    output,
    clauses: result.validation.map(({ clauseId: id, status, detail }) => ({ id, status, detail })),
    proof,
    unresolved: result.unresolved.map(({ description }) => description),
    patch: patch?.length && patch.length <= MAX_PATCH_BYTES ? new TextDecoder().decode(patch) : undefined,
  };
  // Many clients show their model only the text, so that has everything too.
  const json = JSON.stringify(summary);
  const words = isCompleted ? summary.answer : `The run is ${outcome}, not completed. ${summary.answer}`;
  return {
    isError: !isCompleted,
    content: [words, json].map((text) => ({ type: "text", text })),
    structuredContent: JSON.parse(json),
  };
}
