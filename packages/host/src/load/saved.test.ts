import { join } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { freshFolder, writeFolder } from "../../../../test/support/fresh.ts";
import { readSkills } from "../config/skills.ts";
import { evaluateConfig } from "./evaluate.ts";

const CONFIG = 'export default { name: "café" };';
const utf16 = (text: string) => Buffer.from(`\ufeff${text}`, "utf16le");
const evaluate = (files) => evaluateConfig(join(writeFolder(freshFolder(), files), "a.ts"));

function warnings() {
  const warn = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  return warn.mock.calls;
}

it("loads a config in UTF-16", async () => {
  expect((await evaluate({ "a.ts": utf16(CONFIG) })).written).toEqual({ name: "café" });
});

it("warns of a skill's table that is left out, and not of its picture", () => {
  const warned = warnings();
  const folder = writeFolder(freshFolder(), {
    "SKILL.md": utf16("---\r\ndescription: Café\r\n---\r\nGo."),
    "prices.CSV": Buffer.from("café;1", "latin1"),
    "logo.png": Buffer.from([0x89, 0]),
  });
  expect(readSkills([folder])).toMatchObject([{ description: "Café", instructions: "Go." }]);
  expect(warned).toEqual([[expect.stringMatching(/prices\.CSV .*UTF-8/)]]);
});

it("counts the lines of a skill's front matter from the top of its file", () => {
  const folder = writeFolder(freshFolder(), { "SKILL.md": "---\nname: a\nname: b\n---\n" });
  expect(() => readSkills([folder])).toThrow("line 3");
});
