import { expect, it } from "vitest";
import { dependenciesIn } from "./dependencies.ts";

it.each([
  ["package.json", "utf8", '{ "dependencies": { "zod": "4" } }', ['zod "4"']],
  ["requirements.txt", "utf8", "# Web\r\nflask>=3 \r\n", ["flask>=3"]],
  ["requirements.txt", "utf16le", "flask>=3\r\n", ["flask>=3"]],
])("reads %s in %s with a BOM, as its installer does", (name, encoding, text, entries) => {
  expect(dependenciesIn(name, Buffer.from(`\ufeff${text}`, encoding))).toEqual(entries);
});
