import { HttpAgent } from "@ag-ui/client";
import { expect, it } from "vitest";
import { call, fail, together } from "../../packages/testing/src/index.ts";
import { ANY_ORDER, chatWorld, eventually, FIRST, halting, LARGE, SECOND, SMALL } from "./chat.fixture.ts";

const { open, startGateway } = chatWorld();

function agentOn({ id, url, headers }, initialMessages = []) {
  const agent = new HttpAgent({ url: `${url}/v1/ag-ui`, threadId: id, headers, initialMessages });
  const events = [];
  agent.subscribe({ onEvent: ({ event }) => void events.push(event) });
  return Object.assign(agent, {
    events,
    say(content, id = content) {
      agent.addMessage({ id, role: "user", content });
      return agent.runAgent();
    },
    answer: (payload, status = "resolved") =>
      agent.runAgent({ resume: [{ interruptId: agent.pendingInterrupts[0].id, status, payload }] }),
  });
}

function lineOf({ role, content, toolCalls: [called] = [] }) {
  if (called) return `${called.function.name}(${called.function.arguments})`;
  return role === "activity" ? `approval ${content.status}` : content;
}
const shown = ({ messages }) => messages.map(lineOf);

it("streams text and the names of tools, once for a message that is sent twice", async () => {
  const answer = halting();
  const world = await open([together("Let me look.", call("lookup", ANY_ORDER)), answer]);
  const agents = [agentOn(world), agentOn(world)];
  const sent = agents.map((agent) => agent.say("Hi"));
  const start = ["Hi", "Let me look.", "lookup({})", "ok"];
  await eventually(() => agents.map(shown)).toEqual(agents.map(() => [...start, FIRST]));
  answer.release();
  await Promise.all(sent);

  expect(agents.map(shown)).toEqual(agents.map(() => [...start, FIRST + SECOND]));
  expect(await world.turns()).toHaveLength(1);
});

it("resumes on another gateway, with the history, whatever the page still has", async () => {
  const answer = halting();
  const world = await open(["Hello.", answer]);
  const draining = await startGateway();
  const first = agentOn({ ...world, url: draining.url });
  await first.say("Hi");
  const sent = first.say("Go on.");
  await eventually(() => shown(first).at(-1)).toBe(FIRST);
  await draining.drain();
  await sent;
  expect(first.events.at(-1)).toMatchObject({ type: "RUN_ERROR", code: "broke_off" });

  const agents = [agentOn(world), agentOn(world, first.messages)];
  const resumed = agents.map((agent) => agent.runAgent());
  await eventually(() => agents.map(({ events }) => events.at(-1)?.delta)).toEqual([FIRST, FIRST]);
  answer.release();
  await Promise.all(resumed);
  expect(agents.map(shown)).toEqual(agents.map(() => ["Hi", "Hello.", "Go on.", FIRST + SECOND]));
});

it("has nothing to resume in a new conversation", async () => {
  const agent = agentOn(await open([]));
  await agent.runAgent();
  expect(agent.events.map(({ type }) => type)).toEqual(["RUN_STARTED", "RUN_FINISHED"]);
});

it("interrupts for a question and for the user's approval", async () => {
  const world = await open([call("ask_user", { question: "Which order?" }), call("refund", SMALL), "Paid."]);
  const agent = agentOn(world);
  await agent.say("Refund it.");
  expect(agent.pendingInterrupts).toMatchObject([{ reason: "input_required", message: "Which order?" }]);
  await agent.answer({ answer: "A-1" });
  expect(agent.pendingInterrupts).toMatchObject([{ reason: "tool_call" }]);
  await agent.answer({ approved: true });

  const refund = `refund(${JSON.stringify(SMALL)})`;
  expect(shown(agent)).toEqual(["Refund it.", "Which order?", "A-1", refund, "ok", "Paid."]);
  expect([world.ledger.length, agent.pendingInterrupts]).toEqual([1, []]);
  const reloaded = agentOn(world);
  await reloaded.runAgent();
  expect(shown(reloaded)).toEqual(shown(agent));
});

it("takes a cancelled interrupt as a denial", async () => {
  const world = await open([call("refund", SMALL), "As you wish."]);
  const agent = agentOn(world);
  await agent.say("Refund it.");
  await agent.answer(undefined, "cancelled");
  expect([shown(agent).slice(-2), world.ledger]).toEqual([["denied", "As you wish."], []]);
});

it("shows an operator's approval as an activity, and goes on after it", async () => {
  const world = await open([call("refund", LARGE), "Paid."]);
  const agent = agentOn(world);
  const sent = agent.say("Refund it.");
  await eventually(() => shown(agent)).toEqual(["Refund it.", "refund({})", "approval waiting"]);
  await world.operator.decide(agent.messages[1].id, { decision: "approve" });
  await sent;
  expect(shown(agent)).toEqual(["Refund it.", "refund({})", "approval approved", "ok", "Paid."]);
});

it("grows a typed answer in the state, and gives it as the result", async () => {
  const value = { summary: "It left the warehouse today.", more: "SECOND" };
  const answer = halting(value);
  const agent = agentOn(await open([answer], { agentId: "typed" }));
  const sent = agent.say("Hi");
  await eventually(() => agent.state).toEqual({ output: { summary: "It left the warehous" } });
  answer.release();
  await sent;
  expect(agent.state.output).toEqual(value);
});

it("takes back an answer that fails its checks", async () => {
  const wrong = halting();
  const agent = agentOn(await open([wrong, call("lookup", ANY_ORDER), "Found."], { agentId: "checked" }));
  const sent = agent.say("Hi");
  await eventually(() => shown(agent)).toEqual(["Hi", FIRST]);
  wrong.release();
  await sent;
  const notice = "[This answer was withdrawn: it did not pass its checks.]";
  expect(shown(agent)).toEqual(["Hi", notice, "lookup({})", "ok", "Found."]);
});

it("ends as cancelled after a stop, and with an error after a failure", async () => {
  const world = await open([halting(), fail(401)]);
  const agent = agentOn(world);
  const sent = agent.say("Hi");
  await eventually(() => shown(agent)).toEqual(["Hi", FIRST]);
  await world.page.cancel();
  await sent;
  expect(agent.events.at(-1).outcome).toEqual({ type: "cancelled" });

  await agent.say("Again.");
  expect(agent.events.at(-1)).toMatchObject({ type: "RUN_ERROR", code: "model_error" });
});
