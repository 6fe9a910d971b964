import { expect, it } from "vitest";
import { defineMiddleware } from "../packages/host/src/public.ts";
import { call, together } from "../packages/testing/src/index.ts";
import { startWorld } from "./support/world.ts";

const LONG = `${"start ".repeat(10_000)}the middle ${"end ".repeat(15_000)}`;

it("bounds a person's long answer, and lets the model read the rest", async () => {
  const more = ({ last }) => call("read_output", { ref: /ref (\w{64})/.exec(last)?.[1], offset: 60_000 });
  const script = [call("ask_user", { question: "What does the log say?" }), more, "Done."];
  const world = await startWorld({ script, agent: { askUser: true } });
  const runId = await world.submit();
  await world.until(runId, "input.requested");
  await world.client.message(runId, LONG);
  await world.finish(runId);

  expect(world.model.requests[1].last.length).toBeLessThanOrEqual(24_000);
  expect(world.model.requests[2].last).toMatch(/^the middle/);
});

it("bounds a hook's refusal and its error", async () => {
  const wordy = defineMiddleware({
    name: "wordy",
    beforeTool({ tool }) {
      if (tool === "list_files") return { deny: LONG };
      throw new Error(LONG);
    },
  });
  const world = await startWorld({
    script: [together(call("list_files"), call("read_file", { path: "a" })), "Done."],
    agent: { middleware: ["wordy"] },
    config: { middleware: [wordy] },
  });
  await world.run();

  expect(world.model.requests[1].results.map(({ length }) => length <= 32_000)).toEqual([true, true]);
});
