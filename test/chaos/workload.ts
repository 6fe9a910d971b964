import { call, delay, say, together } from "../../packages/testing/src/index.ts";
import { WAITING_ORDER } from "./waits.ts";

const tool = (id, name, ...dependsOn) => ({ id, kind: "tool", tool: name, arguments: {}, dependsOn });
const kept = [
  tool("charge", "charge"),
  { id: "child", kind: "agent", agentId: "clerk", goal: "Play: errand." },
];
const errand = call("delegate", { agentId: "clerk", goal: "Play: errand." });

/** The model's replies, by the name that a request gives. After the last it answers. */
const PLAYS = {
  errand: [call("send")],
  effects: [together(call("upsert"), call("charge"), call("lookup")), call("send"), call("refund")],
  replan: [
    call("update_plan", { tasks: [...kept, tool("first", "broken"), tool("last", "upsert", "first")] }),
    call("update_plan", {
      reason: "path_closed",
      tasks: [...kept, tool("last", "upsert", "charge", "child")],
    }),
  ],
  delegate: [together(errand, errand), call("charge")],
  code: [
    call("shell", { command: "head -c 300000 /dev/urandom > one" }),
    call("shell", { command: "cp one two" }),
    call("shell", { command: "sleep 1; mv two three" }),
  ],
};

export function script({ user, step }) {
  const name = [...user.matchAll(/Play: (\w+)\./g)].at(-1)[1];
  // A checkout is kept for long enough that some fault meets it.
  return delay(name === "code" ? 4_000 : 30, PLAYS[name][step] ?? say("Done."));
}

const repaired = { acceptance: [{ id: "probe", check: { kind: "tool", tool: "probe" } }] };
const diamond = [
  tool("a", "upsert"),
  tool("b", "charge", "a"),
  tool("c", "send", "a"),
  tool("d", "upsert", "b", "c"),
];

/** Taken in turn. A run with `cancelInMs` is cancelled that long after it was accepted. */
export const ORDERS = [
  { input: { agentId: "clerk", request: "Play: effects.", contract: repaired } },
  { input: { agentId: "clerk", request: "Follow the plan.", plan: { tasks: diamond } } },
  { input: { agentId: "lead", request: "Play: replan." } },
  { input: { agentId: "lead", request: "Play: delegate." } },
  { input: { agentId: "lead", request: "Play: replan." }, cancelInMs: 700 },
  WAITING_ORDER,
  {
    input: {
      agentId: "coder",
      request: "Play: code.",
      source: { repository: "app" },
      contract: {
        acceptance: [{ id: "moved", check: { kind: "command", run: "cmp one three && test -e installed" } }],
      },
    },
  },
];
