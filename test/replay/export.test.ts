import fc from "fast-check";
import { expect, it, vi } from "vitest";
import { openPostgres } from "../../packages/adapters/src/index.ts";
import { linesOf } from "../../packages/audit/src/index.ts";
import { SuretyError } from "../../packages/base/src/index.ts";
import { call } from "../../packages/testing/src/index.ts";
import { auditRun, exportLines, verifyLines } from "../support/audit.ts";
import { BUGGY, FIX, LOOK, TESTS_PASS } from "../support/bug.ts";
import { agentNamed, byAgent } from "../support/tasks.ts";
import { startWorld } from "../support/world.ts";
import { forkOf } from "./forks.fixture.ts";

const signing = {
  name: "signing",
  beforeModel: (prompt) => ({ ...prompt, messages: [...prompt.messages, SIGNED] }),
};
const SIGNED = { role: "user", parts: [{ type: "text", text: "Signed\u2028\ud800\0." }] };

async function finishedRun() {
  const world = await startWorld({
    script: byAgent({
      main: [LOOK, call("delegate", { agentId: "helper", goal: "Fix." }), "Fixed."],
      helper: [FIX, "Yes."],
    }),
    agent: { planning: { allowAgents: ["helper"] }, middleware: ["signing"] },
    agents: [agentNamed("helper")],
    config: { middleware: [signing] },
    folder: BUGGY,
  });
  const attachment = await world.client.artifacts.upload(new Uint8Array([0, 255]), {
    mediaType: "application/zip",
  });
  const run = await world.run({ contract: { acceptance: [TESTS_PASS] }, attachments: [attachment] });
  return { world, run, lines: await exportLines(world.client, run.runId) };
}

let shared;
/** The lines outlive the world of the first test that asks for them. */
const exported = async () => (shared ??= (await finishedRun()).lines);

const indexOf = (lines, text) => lines.findIndex((line) => line.includes(text));

/** Edits the entries and seals them anew, as someone who knows the format would. */
async function resealed(lines, edit) {
  const entries = lines.slice(0, -1).map((line) => JSON.parse(line));
  const sealed = [];
  for await (const line of linesOf(entries.filter((entry) => edit(entry.data, entry) !== false)))
    sealed.push(line);
  return sealed;
}

it("holds the children, the agents and the artifacts, and rebuilds every request", async () => {
  const lines = await exported();

  expect(await verifyLines(lines)).toMatchObject({
    verified: true,
    checked: { runs: 2, requests: 5 },
    withheld: [],
    result: { outcome: "completed" },
    digest: JSON.parse(lines.at(-1)).data.digest,
  });
  expect(lines.join("")).toContain('"instructions":"You are helper."');
});

it("reads the same with a BOM, CRLF and blank lines", async () => {
  const lines = await exported();
  const saved = lines.flatMap((line, index) => [
    `${index === 0 ? "\ufeff" : ""}${line.trimEnd()}\r\n`,
    "\r\n",
  ]);

  expect(await verifyLines(saved)).toEqual(await verifyLines(lines));
});

it("reports a changed character at its line, wherever it is", async () => {
  const lines = await exported();
  const changed = fc.asyncProperty(fc.nat(lines.length - 1), fc.nat(), async (index, offset) => {
    const line = lines[index];
    const at = offset % (line.length - 1);
    const damaged = lines.with(
      index,
      line.slice(0, at) + (line[at] === "0" ? "~" : "0") + line.slice(at + 1),
    );
    const { verified, problems, digest } = await verifyLines(damaged);
    expect({ verified, digest }).toEqual({ verified: false, digest: undefined });
    expect(problems).toContainEqual({ line: index + 1, message: expect.stringMatching(/changed|damaged/) });
  });
  await fc.assert(changed, { seed: 1, numRuns: 60 });
});

it("reports a file that is cut short, and a line that is lost, repeated or added", async () => {
  const lines = await exported();
  const problemsOf = async (damaged) => (await verifyLines(damaged)).problems;
  const at = (line, message) => expect.objectContaining({ line, message: expect.stringContaining(message) });

  for (const kept of [1, 12, lines.length - 1])
    expect(await problemsOf(lines.slice(0, kept))).toContainEqual(at(kept, "cut short"));
  expect(await problemsOf([...lines.slice(0, 12), lines[12].slice(0, 50)])).toContainEqual(at(13, "damaged"));
  expect(await problemsOf(lines.toSpliced(9, 1))).toEqual([
    at(10, "A line is missing"),
    at(10, "Event 7 should be here"),
  ]);
  expect(await problemsOf(lines.toSpliced(9, 0, lines[8]))).toEqual([at(10, "repeated")]);
  expect(await problemsOf([...lines, lines[0]])).toEqual([at(lines.length + 1, "follows the export's end")]);
});

it.each([
  [
    "a result that the model saw",
    (data) => {
      if (data.type === "tool.finished") data.data.observation = "x";
    },
    /Request 2 can't be rebuilt/,
  ],
  [
    "a check's verdict",
    (data) => {
      if (data.data?.verdict) data.data.verdict.passed = false;
    },
    /no check of this round says so.*Invariant 10/,
  ],
  [
    "an artifact's content",
    (data) => {
      if (data.base64 === "AP8=") data.base64 = "AAA=";
    },
    /has another hash/,
  ],
  ["an artifact", (data) => data.base64 !== "AP8=", /lacks artifact/],
  ["an agent", (data) => data.id !== "helper", /lacks the agent helper@/],
  [
    "an event's shape",
    (data) => {
      if (data.type === "task.started") data.data = null;
    },
    /doesn't fit its schema/,
  ],
])("finds the change of %s in a file that was sealed anew", async (_, edit, message) => {
  const { problems } = await verifyLines(await resealed(await exported(), edit));

  expect(problems).toContainEqual(expect.objectContaining({ message: expect.stringMatching(message) }));
});

it("reports a missing child at the event that started it", async () => {
  const lines = await exported();
  const index = indexOf(lines, '"child.started"');
  const { runId, seq, data } = JSON.parse(lines[index]).data;

  const { problems } = await verifyLines(await resealed(lines, (event) => event.runId !== data.runId));

  expect(problems).toEqual([
    { line: index + 1, runId, seq, message: `The export lacks the child ${data.runId}.` },
  ]);
});

it("refuses what is no export, or a newer one", async () => {
  const newer = await resealed(await exported(), (data, { kind }) => {
    if (kind === "surety-export") data.version = 2;
  });

  await expect(verifyLines(newer)).rejects.toThrow(
    "the file has format 2, and this Surety reads up to 1. Upgrade it.",
  );
  for (const lines of [[], ["hello"], ['{"a":1}'], ["[".repeat(100_000) + "]".repeat(100_000)]])
    await expect(verifyLines(lines)).rejects.toThrow("is not a Surety export");
});

it("exports without the definitions that the gateway won't give, and a fork whose original is purged", async () => {
  const { world, run } = await finishedRun();
  for (const code of ["forbidden", "own_loader"]) {
    const list = () => Promise.reject(new SuretyError(code, "Refused."));
    const lines = await exportLines({ ...world.client, agents: { list } }, run.runId);
    expect(await verifyLines(lines)).toMatchObject({
      verified: true,
      withheld: [expect.any(String), expect.any(String)],
    });
  }

  const forkedAt = Date.now();
  const fork = await forkOf(world, run, { at: run.events.find(({ type }) => type === "child.finished").seq });
  const postgres = await openPostgres({ url: world.databaseUrl, logger: world.logger });
  vi.setSystemTime(forkedAt);
  const purging = postgres.purge({ olderThanMs: 0 });
  vi.useRealTimers();
  expect(await purging.finally(() => postgres.close())).toMatchObject({ runs: 2 });

  expect(await auditRun(world.client, fork.runId)).toEqual([]);
});
