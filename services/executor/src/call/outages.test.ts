import { expect, it, vi } from "vitest";
import { systemClock, UnavailableError } from "#runtime";
import { restore } from "./files.ts";
import { rebuild } from "./rebuild.ts";

const afterOutage = (value) =>
  vi.fn().mockRejectedValueOnce(new UnavailableError("Postgres is away.")).mockResolvedValue(value);
const context = { workspaceId: "north" };

it("makes a lost checkout again once the store is back", async () => {
  const runtime = { clock: systemClock, store: { log: { list: afterOutage([]) } } };
  const folders = { rebuild: vi.fn() };
  const root = { runId: "r1", input: { source: { repository: "app" } }, survey: { baseCommit: "abc" } };

  await rebuild({ runtime, folders }, root).run({}, context);
  expect(folders.rebuild).toHaveBeenCalledWith({ repository: "app", ref: "abc" }, [], context);
});

it("brings back a fork's files once the store is back", async () => {
  const content = Buffer.from("patch");
  const runtime = { clock: systemClock, store: { artifacts: { get: afterOutage({ content }) } } };
  const folders = { restoreWork: vi.fn() };

  await restore({ runtime, folders }).run({ baseCommit: "abc", artifact: { sha256: "f" } }, context);
  expect(folders.restoreWork).toHaveBeenCalledWith("abc", content, context);
});
