import { expect, it } from "vitest";
import { Deltas } from "./deltas.ts";

const request = { taskId: "t", request: 1 };

it("gives a reply's text once and in order, whatever was missed or repeated", () => {
  const deltas = new Deltas();
  const signals = [
    { text: "cd", offset: 2 },
    { text: "", soFar: "abcd" },
    { text: "ef", offset: 4 },
    { text: "", soFar: "abcdef" },
    { text: "ij", offset: 8 },
    { text: "", soFar: "abcdefghij" },
  ];
  const missed = signals.filter((signal) => deltas.add({ ...request, ...signal }) === "missed");
  expect(missed.map(({ text }) => text)).toEqual(["cd", "ij"]);
  expect(deltas.all()).toEqual(
    [{ text: "", reset: true }, { text: "abcd" }, { text: "ef" }, { text: "ghij" }].map((delta) => ({
      ...request,
      ...delta,
    })),
  );
});
