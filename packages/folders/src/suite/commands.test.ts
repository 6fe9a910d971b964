import { expect, it } from "vitest";
import { folderWith } from "../run.fixture.ts";
import { expand } from "./commands.ts";
import { projectIn } from "./project.ts";

it.each([
  ["npm test", "package.json", '{\n"scripts": { "test": "sh check.sh" }\n}'],
  ["make test", "Makefile", "test:\n\tsh check.sh\nlint:\n\tsh lint.sh\n"],
])("follows %s through a %s that Windows saved", (command, name, text) => {
  const root = folderWith({ [name]: `\ufeff${text.replaceAll("\n", "\r\n")}` });
  const project = projectIn(root, { entries: new Map([[name, {}]]) });
  expect(expand(command, project).map((shell) => shell.trim())).toEqual([command, "sh check.sh"]);
});
