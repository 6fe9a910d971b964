import { readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { task } from "../call.fixture.ts";
import { files } from "./index.ts";

const TYPED = "été/café.txt".normalize("NFC");
const STORED = TYPED.normalize("NFD");

it.each([
  [TYPED, STORED],
  [STORED, TYPED],
])("takes %s for the name whose accents are stored the other way", async (typed, stored) => {
  const { call, read, dir } = task(files(), { files: { [stored]: "one" } });
  const [folder, name] = typed.split("/");
  expect((await call("read_file", { path: typed })).value.content).toBe("one");
  expect((await call("list_files", { path: folder, glob: name })).text).toContain(stored);
  await call("edit_file", { path: typed, oldText: "one", newText: "two" });
  expect(read(stored)).toBe("two");
  await call("write_file", { path: typed, content: "three" });
  await call("write_file", { path: `${folder}/new`, content: "" });
  expect(read(stored)).toBe("three");
  expect(readdirSync(dir, { recursive: true })).toHaveLength(3);
});

it("prefers the exact name", async () => {
  const { call } = task(files(), { files: { [STORED]: "stored", [TYPED]: "typed" } });
  expect((await call("read_file", { path: TYPED })).value.content).toBe("typed");
});

it("holds the other spelling to the same guards and bounds", async () => {
  const rules = { guards: [{ kind: "protect", globs: [TYPED] }] };
  const { call, dir } = task(files(), { files: { [STORED]: "" }, rules });
  symlinkSync(task([], { files: { secret: "" } }).dir, join(dir, "ö".normalize("NFD")));
  await expect(call("write_file", { path: TYPED, content: "" })).rejects.toThrow(/protected/);
  await expect(call("read_file", { path: "ö/secret".normalize("NFC") })).rejects.toThrow(/outside/);
});

it.each([
  ["Shot 9.41 AM.txt", "Shot 9.41\u202fAM.txt", String.raw`"Shot 9.41\u202fAM.txt"`],
  ["Ann's/a-b", "Ann’s/a–b", String.raw`"Ann\u2019s/a\u2013b"`],
  ["readme.md", "README.md", '"README.md"'],
])("says how %s differs from the one name that looks like it", async (path, stored, spelled) => {
  const { call } = task(files(), { files: { [stored]: "a" } });
  await expect(call("read_file", { path })).rejects.toThrow(spelled);
  await expect(call("edit_file", { path, oldText: "a", newText: "" })).rejects.toThrow(spelled);
  await expect(call("list_files", { path })).rejects.toThrow(spelled);
});

it("says how a text that looks like oldText differs", async () => {
  const { call } = task(files(), { files: { a: "one\ncafe\u0301\n" } });
  const edit = call("edit_file", { path: "a", oldText: "caf\u00e9", newText: "" });
  await expect(edit).rejects.toThrow(String.raw`line 2 it has the look-alike "cafe\u0301"`);
});
