import { expect, it, vi } from "vitest";
import { INSPECT, READ_OUTPUT, REBUILD, RESTORE } from "#contracts";
import { systemClock, UnavailableError } from "#runtime";
import { resolveTool } from "./resolve.ts";

const AWAY = new UnavailableError("Postgres is away.");
const afterOutage = (value) => vi.fn().mockRejectedValueOnce(AWAY).mockResolvedValue(value);
const context = { workspaceId: "north", signal: new AbortController().signal };
const root = {
  runId: "r1",
  input: { request: [], source: { repository: "app" } },
  survey: { baseCommit: "abc" },
};
const agent = { tools: [], skills: [], definition: {}, models: {} };

function toolOn({ store, folders, warn = () => {} }, tool, origin = "runtime") {
  const runtime = { clock: systemClock, store, logger: { warn } };
  return resolveTool({ runtime, folders: { tools: [], ...folders } }, root, agent, { tool, origin });
}

it("makes a lost checkout again once the store is back", async () => {
  const folders = { rebuild: vi.fn() };

  await toolOn({ store: { log: { list: afterOutage([]) } }, folders }, REBUILD).run({}, context);
  expect(folders.rebuild.mock.calls).toEqual([[{ repository: "app", ref: "abc" }, [], context]]);
});

it("brings back a fork's files once the store is back", async () => {
  const content = Buffer.from("patch");
  const store = { artifacts: { get: afterOutage({ content }) } };
  const folders = { restoreWork: vi.fn() };

  await toolOn({ store, folders }, RESTORE).run({ baseCommit: "abc", artifact: { sha256: "f" } }, context);
  expect(folders.restoreWork.mock.calls).toEqual([["abc", content, context]]);
});

it("scans the folder once the store is back", async () => {
  const folders = { tools: [{ name: INSPECT, run: afterOutage("scanned") }] };

  expect(await toolOn({ folders }, INSPECT).run({}, context)).toBe("scanned");
});

it("says once why a call waits, and stops trying when the call is stopped", async () => {
  const stop = new AbortController();
  const get = vi.fn(async () => {
    if (get.mock.calls.length === 3) stop.abort();
    throw AWAY;
  });
  const warn = vi.fn();
  const tool = toolOn({ store: { artifacts: { get } }, warn }, READ_OUTPUT.name, "model");

  await expect(tool.run({ ref: "f" }, { ...context, signal: stop.signal })).rejects.toBe(AWAY);
  expect(get).toHaveBeenCalledTimes(3);
  expect(warn.mock.calls.map(([, line]) => line)).toEqual(["Waiting: Postgres is away."]);
});
