import { spawnSync } from "node:child_process";
import { expect, it } from "vitest";

/** A user's program with a runner, whose one tool throws from a timer. `ending` is what the program does next. */
function runProgram(ending) {
  const program = `
    import { createRunner, defineAgent, defineTool, openai, z } from "surety";
    import { call, startScriptedModel } from "surety/testing";
    const run = () => new Promise(() => setTimeout(() => { throw new Error("The tool's error."); }));
    const tool = defineTool({ name: "bad", description: "", input: z.object({}), effect: "read", run });
    const model = await startScriptedModel([call("bad", {}), "Done."]);
    const runner = await createRunner({ config: {
      models: { main: openai({ model: "scripted", baseURL: model.url }) },
      tools: [tool],
      agents: [defineAgent({ id: "main", model: "main", instructions: "", tools: ["bad"] })],
    } });
    console.log((await runner.run("main", undefined, "Go.")).outcome);
    await runner.close();
    ${ending}`;
  return spawnSync(process.execPath, ["--input-type=module", "-e", program], {
    encoding: "utf8",
    timeout: 50_000,
  });
}

it.each([
  ["exception", `setTimeout(() => { throw new Error("Its own error."); });`],
  ["rejection", `Promise.reject(new Error("Its own error."));`],
])("a program outlives its tool's stray error, and still ends on its own %s", (_, ending) => {
  const { status, stdout, stderr } = runProgram(ending);
  expect([status, stdout, stderr]).toEqual([
    1,
    "completed\n",
    expect.stringContaining("Error: Its own error."),
  ]);
});
