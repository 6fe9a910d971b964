import { costUsd, type Model, type ModelCall, type ModelExchange, type ModelReply } from "#contracts";
import { openai } from "#models";
import type { Process } from "./process.ts";

/** The calls of each reply in turn. After the last, the model gives its final answer as often as it is asked. */
export type Script = ModelCall[][];

/** A request or a goal names its script, so the model needs no memory and any process can go on with a task. */
export const goalFor = (script: number) => `Follow script-${script}.`;
const SCRIPT_NAME = /script-(\d+)(?!.*script-\d)/s;

type Body = { messages: { role: string; content: string | null }[]; max_tokens?: number };

const PRICES = { input: 2, output: 8 };

/** Only its encoding is used, so that requests are built as for a real server. */
const ADAPTER = openai({
  model: "scripted",
  baseURL: "http://127.0.0.1:9/v1",
  prices: PRICES,
  maxOutputTokens: 200,
  timeoutMs: 8_000,
});

/** A scripted model inside the process. It is slow, and fails, as the injected faults say. */
export function modelOf(process: Process, scripts: readonly Script[], limits: Model["limits"]): Model {
  const { random, faults } = process.world;

  function exchangeFor(text: string): ModelExchange {
    if (process.world.clock.now() < process.world.providerIsDownUntil)
      return { error: { code: "unavailable", message: "The scripted provider is down." } };
    if (faults.strikes("modelError")) {
      const code = random.pick([
        "rate_limit",
        "unavailable",
        "incomplete",
        "stalled",
        "bad_generation",
        "quota",
      ]);
      return { error: { code, message: "The scripted model fails." } };
    }
    const body: Body = JSON.parse(text);
    const reply = judge(body, () => random.chance(0.7)) ?? step(body, scripts);
    const usage = {
      inputTokens: Math.floor(text.length / 6),
      outputTokens: random.int(1, body.max_tokens ?? 32),
    };
    const raw = { text: JSON.stringify(reply), mediaType: "application/json" };
    return { reply, raw, usage: { ...usage, costUsd: costUsd(PRICES, usage) } };
  }

  const send: Model["send"] = (body, { signal }) =>
    new Promise((resolve) => {
      process.faultPoint("in a model request");
      process.after(random.int(5, random.chance(0.05) ? 7_000 : 400), () => resolve(exchangeFor(body)));
      signal.addEventListener("abort", () =>
        resolve({ error: { code: "interrupted", message: "Aborted." } }),
      );
    });
  return { ...ADAPTER, limits, send };
}

function step({ messages }: Body, scripts: readonly Script[]): ModelReply {
  const asked = messages.findLastIndex(
    ({ role, content }) => role === "user" && SCRIPT_NAME.test(content ?? ""),
  );
  const script = scripts[Number(SCRIPT_NAME.exec(messages[asked]?.content ?? "")?.[1])];
  const calls = script?.[messages.slice(asked).filter(({ role }) => role === "assistant").length];
  return calls ? { text: "", calls, finish: "tool_calls" } : { text: "Finished.", calls: [], finish: "stop" };
}

function judge({ messages }: Body, passes: () => boolean): ModelReply | undefined {
  const asked = /The statements:\n(.*)/.exec(messages.at(-1)?.content ?? "")?.[1];
  if (!asked) return undefined;
  const statements: { id: string }[] = JSON.parse(asked);
  const verdicts = statements.map(({ id }) => ({ id, reason: "It is scripted.", passed: passes() }));
  return { text: JSON.stringify({ verdicts }), calls: [], finish: "stop" };
}
