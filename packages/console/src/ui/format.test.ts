import { expect, it } from "vitest";
import { indented } from "./format.ts";

it("indents JSON without changing a number", () => {
  expect(indented('{"id":9007199254740993,"price":1.50}')).toBe(
    '{\n  "id": 9007199254740993,\n  "price": 1.50\n}',
  );
});

it.each(['{"cut":', '{"a":1,"a":2}'])("leaves %s as it is", (text) => {
  expect(indented(text)).toBe(text);
});
