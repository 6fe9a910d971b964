import { join } from "node:path";
import { expect, it } from "vitest";
import { FILE_CHECK } from "#contracts";
import { folderWith, runIn } from "./run.fixture.ts";

it("gives a file's hash and text, with its bytes as evidence", async () => {
  const run = runIn({ dir: folderWith({ "a.txt": "\uFEFFgrün" }) });
  const { value, evidence } = await run.call(FILE_CHECK, { path: "a.txt" });
  expect(value).toEqual({ exists: true, sha256: run.sh("sha256sum a.txt").slice(0, 64), text: "grün" });
  expect(run.contentOf(evidence?.[0]?.artifact).toString()).toBe("\uFEFFgrün");
});

it.each([
  ["UTF-16LE", Buffer.from("\uFEFFgrün, done", "utf16le")],
  ["UTF-16BE", Buffer.from("\uFEFFgrün, done", "utf16le").swap16()],
  ["UTF-8 that is cut within a character", Buffer.from("grün, done 茶").subarray(0, -1)],
])("finds text in a file in %s", async (_, bytes) => {
  const run = runIn({ dir: folderWith({ "a.txt": bytes }) });
  expect((await run.call(FILE_CHECK, { path: "a.txt" })).value).toMatchObject({
    text: expect.stringMatching(/^grün, done/),
  });
});

it("gives no text for a binary file, and no hash for a missing one", async () => {
  const run = runIn({ dir: folderWith({ "a.bin": Buffer.from([255, 0]) }) });
  expect((await run.call(FILE_CHECK, { path: "a.bin" })).value).toEqual({
    exists: true,
    sha256: expect.any(String),
  });
  expect((await run.call(FILE_CHECK, { path: "a.bin/b" })).value).toEqual({ exists: false });
});

it.each(["../secret", "link", "up/secret", "data/key", "pipe"])("refuses %s", async (path) => {
  const dir = join(folderWith({ secret: "", "work/data/key": "" }), "work");
  const run = runIn({ dir, dataDir: join(dir, "data") });
  run.sh("ln -s ../secret link; ln -s .. up; mkfifo pipe");
  await expect(run.call(FILE_CHECK, { path })).rejects.toMatchObject({ name: "SuretyError" });
});
