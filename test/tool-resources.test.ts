import { join } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { MAX_ARTIFACT_BYTES, toolOutput } from "../packages/contracts/src/index.ts";
import { createAgent, createRunner, defineTool, openai, z } from "../packages/host/src/public.ts";
import { call, startScriptedModel } from "../packages/testing/src/index.ts";
import { mcp } from "../packages/tools/src/index.ts";
import { freshFolder } from "./support/fresh.ts";
import { startWorld } from "./support/world.ts";

const toolWith = (more) =>
  defineTool({
    name: "export",
    description: "Exports.",
    input: z.object({}),
    run: () => "Exported.",
    ...more,
  });

it.each([
  ["one artifact that is too large", [MAX_ARTIFACT_BYTES + 1, 1], [false, true]],
  ["too much in all", [MAX_ARTIFACT_BYTES, MAX_ARTIFACT_BYTES, 1], [true, true, false]],
  ["too many artifacts", Array(1_001).fill(1), [true, true, false]],
])("reports a write that stores %s as done, and says what was not kept", async (_, sizes, kept) => {
  const run = (_, { store }) => {
    const refs = sizes.map((size) => store(Buffer.alloc(size), { mediaType: "application/zip" }));
    const evidence = refs
      .slice(-3)
      .map((artifact) => ({ kind: "result", uri: "export:1", summary: "", artifact }));
    return toolOutput({ text: "Exported.", evidence });
  };
  const world = await startWorld({ script: [call("export"), "Done."], tools: [toolWith({ run })] });
  const { status, observation, evidence } = (await world.run())
    .of("tool.finished")
    .findLast(({ observation }) => observation.startsWith("Exported."));

  expect(status).toBe("ok");
  expect(observation).toMatch(/^Exported\.\n\[Content that this call stored was not kept/);
  expect(evidence.map(({ artifact }) => artifact.mediaType === "application/zip")).toEqual(kept);
  expect(await world.download(evidence[kept.indexOf(false)].artifact)).toContain("was not kept");
});

it("records a write whose artifacts have names and media types that a record can't hold", async () => {
  const run = (_, { store }) => {
    const evidence = [
      store("a", { mediaType: "text/plain", name: "a\0\ud83db" }),
      store("b", { mediaType: "te\0xt", name: `${"x".repeat(300)}.txt` }),
      store(Buffer.from("c"), { mediaType: null, name: "" }),
    ].map((artifact) => ({ kind: "result", uri: "export:1", summary: "", artifact }));
    return toolOutput({ text: "Exported.", evidence });
  };
  const world = await startWorld({ script: [call("export"), "Done."], tools: [toolWith({ run })] });
  const { evidence } = (await world.run())
    .of("tool.finished")
    .findLast(({ observation }) => observation === "Exported.");

  expect(evidence.map(({ artifact }) => [artifact.mediaType, artifact.name])).toEqual([
    ["text/plain", "a??b"],
    ["text/plain", `${"x".repeat(252)}.txt`],
    ["application/octet-stream", undefined],
  ]);
});

describe("closing a runner", () => {
  async function open(tools) {
    const runner = await createRunner({ dir: freshFolder(), config: { tools } });
    onTestFinished(() => runner.close());
    return runner;
  }

  it("closes a tool once no other runner has it, whatever another tool throws", async () => {
    const close = vi.fn();
    const tools = [
      toolWith({ name: "faulty", close: () => Promise.reject(new Error("Stuck.")) }),
      toolWith({ close }),
    ];
    const [one, other] = [await open(tools), await open(tools)];

    await one.close();
    expect(close).not.toHaveBeenCalled();
    await other.close();
    expect(close).toHaveBeenCalledOnce();
  });

  it("ends the MCP server that an Agent started, and the next runner starts it again", async () => {
    const args = [join(import.meta.dirname, "../packages/tools/src/mcp/fragile.fixture.mjs")];
    const tools = await mcp({
      command: process.execPath,
      args,
      cwd: freshFolder(),
      only: ["process.id"],
      idleMs: 60_000,
    });
    const server = await startScriptedModel(({ step, last }) => (step === 0 ? call(tools[0].name) : last));
    onTestFinished(server.close);
    const model = openai({ model: "scripted", baseURL: server.url });
    const agent = createAgent({ id: "main", instructions: "Do as asked.", model, tools });

    for (const runner of [await open(), await open()]) {
      const pid = Number((await runner.run(agent, undefined, "Go.")).finalOutput[0].text);
      const isAlive = () => process.kill(pid, 0);
      expect(isAlive()).toBe(true);
      await runner.close();
      expect(isAlive).toThrow("ESRCH");
    }
  });
});
