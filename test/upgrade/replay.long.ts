import { join } from "node:path";
import { expect, it } from "vitest";
import { defineTool, z } from "../../packages/host/src/public.ts";
import { call, inOrder, raw } from "../../packages/testing/src/index.ts";
import { auditRun, exportLines } from "../support/audit.ts";
import { formatOneDatabase } from "../support/fresh.ts";
import { startWorld } from "../support/world.ts";
import { firstRelease } from "./release.ts";

const move = defineTool({
  name: "move",
  description: "Move or stay.",
  effect: "read",
  input: z.discriminatedUnion("action", [
    z.object({ action: z.literal("go"), to: z.string() }),
    z.object({ action: z.literal("stay") }),
  ]),
  run: () => "Done.",
});
const STAY = call("move", { action: "stay" });

const says = (phase, text) => ({ type: "message", phase, content: [{ type: "output_text", text }] });
const responds = (...output) => raw(JSON.stringify({ status: "completed", output }));
const LONG_ID = {
  type: "function_call",
  call_id: "x".repeat(70),
  name: "move",
  arguments: '{"action":"stay"}',
};

it.each([
  [{ dialect: "gemini" }, [STAY, STAY, STAY, STAY]],
  [{ dialect: "deepseek" }, [STAY]],
  [{ dialect: "mistral-template" }, [STAY]],
  [
    { dialect: "openai", api: "responses" },
    [
      responds(says("commentary", "Hm.")),
      responds(says("commentary", "So."), says("final_answer", "Now."), LONG_ID),
    ],
  ],
])("makes requests in format 1 that the first release replays, with %j", async (model, turns) => {
  const old = await import(join(firstRelease(), "dist/packages/audit/src/index.js"));
  const databaseUrl = await formatOneDatabase();
  const world = await startWorld({ databaseUrl, model, tools: [move], script: inOrder([...turns, "Done."]) });
  const { runId, outcome, of } = await world.run({ budget: { maxTokens: 1_000_000 } });
  const lines = await exportLines(world.client, runId);

  expect([outcome, of("model.requested").length]).toEqual(["completed", turns.length + 1]);
  expect((await old.verify(await old.readExport(lines, runId))).problems).toEqual([]);
  expect(await auditRun(world.client, runId)).toEqual([]);
});
