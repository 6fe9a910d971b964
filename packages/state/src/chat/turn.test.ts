import { expect, it } from "vitest";
import { event, ROOT_TASK } from "#contracts";
import {
  approvalRequested,
  asked,
  finished,
  history,
  opened,
  over,
  replied,
  requested,
} from "../story.fixture.ts";
import { ChatTurn } from "./turn.ts";

/** A string among the events is a delta of the first request. */
function turnAfter(steps, agent?) {
  const turn = new ChatTurn("run", agent);
  const events = history(opened(), ...steps.filter((step) => typeof step !== "string"));
  for (const step of [opened(), steps].flat(Infinity)) {
    if (typeof step === "string") turn.addDelta({ taskId: ROOT_TASK, request: 1, text: step });
    else turn.add(events.shift());
  }
  return turn;
}
const replyAfter = (steps, agent?) => turnAfter(steps, agent).messages.at(-1).parts;
const steered = event("message.received", {
  message: [{ type: "text", text: "Wait." }],
  by: "ada",
  messageId: "m2",
});
const usersApproval = approvalRequested({ approver: "user", arguments: { to: "bob" } });

it("keeps an answer open until the run has completed", () => {
  const answered = [asked(), "Hel", replied({ text: "Hello." })];
  expect(replyAfter(answered)).toMatchObject([{ text: "Hello.", state: "streaming" }]);
  expect(replyAfter([...answered, over("completed")])).toMatchObject([{ text: "Hello.", state: "done" }]);
  expect(replyAfter([...answered, over("failed")])).toMatchObject([{ type: "withdrawn" }, { type: "ended" }]);
});

it("gives a part the same id with and without its deltas", () => {
  const rest = [replied({ text: "Hello." }), over("completed")];
  expect(replyAfter([asked(), "Hel", "lo", ...rest])).toEqual(replyAfter([asked(), ...rest]));
});

it("never changes text that was shown: another reply than was streamed is a new part", () => {
  expect(replyAfter([asked(), "Hello.\n", replied({ text: "Hello." })])).toMatchObject([
    { text: "Hello.\n" },
  ]);
  const [gone, fresh] = replyAfter([asked(), "Hm", replied({ text: "Hello." })]);
  expect([gone.type, fresh.text, gone.id === fresh.id]).toEqual(["withdrawn", "Hello.", false]);
});

it("shows the answer of a run in which no model wrote it", () => {
  const finalOutput = [{ type: "text", text: "Done." }];
  expect(replyAfter([over("completed", { finalOutput })])).toMatchObject([{ text: "Done.", state: "done" }]);
});

it("reads a typed answer through a code block, and shows no half of a number", () => {
  const valueAfter = (text) => replyAfter([asked(), text], { output: {} })[0]?.value;
  expect(["``", '```json\n{"a": "x', '{"a": 12', '{"a": 12}\n```'].map(valueAfter)).toEqual([
    undefined,
    { a: "x" },
    {},
    { a: 12 },
  ]);
});

it("hides a check's call, and the text of a compaction", () => {
  const compaction = [
    asked({ purpose: "compaction" }),
    "Summary",
    replied({ purpose: "compaction", text: "Summary" }),
  ];
  expect(replyAfter([...compaction, requested({ origin: "check" })])).toEqual([]);
});

it("awaits the user only when nothing else is open", () => {
  const other = { callId: "c2" };
  const hers = [requested(), requested(other), usersApproval];
  expect(turnAfter(hers).awaitsUser).toBe(false);
  expect(turnAfter([...hers, approvalRequested(other)]).awaitsUser).toBe(false);
  expect(turnAfter([...hers, finished(other)]).awaitsUser).toBe(true);
});

it("starts a new reply at a message, which takes the open calls and none of the old text", () => {
  const withCall = turnAfter([requested(), usersApproval, steered]).messages;
  expect(withCall.slice(1)).toMatchObject([
    { parts: [] },
    { id: "m2" },
    { parts: [{ input: { to: "bob" } }] },
  ]);
  const withText = turnAfter([asked(), "Hel", steered, "lo", replied({ text: "Hello" })]).messages;
  expect(withText.slice(1)).toMatchObject([
    { parts: [{ reason: "superseded" }] },
    { id: "m2" },
    { parts: [] },
  ]);
});
