import { expect, it } from "vitest";
import { event, InMemoryAgentLoader } from "#contracts";
import { given, NOW, opened, requested } from "#state/story";
import { decideChild } from "./children.ts";

const agent = (id, version) => ({ id, version, definition: { id }, models: {}, tools: [] });
const runtime = {
  loader: new InMemoryAgentLoader(agent("clerk", "1"), agent("clerk", "2")),
  agentOf: async () => agent("lead", "1"),
  newId: () => "child",
};
const delegates = (callId, agentId = "clerk") => [
  requested({ callId, tool: "delegate" }),
  event("child.requested", { callId, agentId, goal: "Help." }),
];
const decide = (input, ...events) => decideChild(runtime, given(opened(input), ...events), "c1");

it("starts a child on the active version, with its parent's deadline, in the commit that records it", async () => {
  const { events, other } = await decide({ deadline: NOW + 1_000 }, delegates("c1"));
  const clerk = { id: "clerk", version: "2" };
  expect(events).toMatchObject([{ type: "child.started", data: { runId: "child", agent: clerk } }]);
  expect(other.events[0].data).toMatchObject({
    agent: clerk,
    deadline: NOW + 1_000,
    parent: { runId: "run", depthLeft: 1 },
  });
});

it("shares the budget evenly between the children and the parent, which goes on", async () => {
  const { events } = await decide({ budget: { maxModelCalls: 30 } }, delegates("c1"), delegates("c2"));
  expect(events[0].data.budget.maxModelCalls).toBe(10);
});

it("waits while a sibling holds all that is left, since some may come back", async () => {
  const sibling = event("child.started", { callId: "c2", runId: "sibling", budget: { maxModelCalls: 1 } });
  const decision = await decide({ budget: { maxModelCalls: 1 } }, delegates("c1"), delegates("c2"), sibling);
  expect(decision).toEqual({ events: [], retryInMs: expect.any(Number) });
});

it.each([
  ['no active agent "nobody"', {}, "nobody"],
  ["no deeper", { parent: { depthLeft: 0 } }, "clerk"],
  ["0 model calls is used up", { budget: { maxModelCalls: 0 } }, "clerk"],
])("tells the model: %s", async (words, input, agentId) => {
  const { events, other } = await decide(input, delegates("c1", agentId));
  expect(events).toMatchObject([{ data: { status: "error", observation: expect.stringContaining(words) } }]);
  expect(other).toBeUndefined();
});
