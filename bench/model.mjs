// A scripted model that answers at once, or after the ms that its name gives, in a process of its own. The server of
// `surety/testing` validates each request, which would cost more than the runtime under test.
// A request reads `TOOL STEPS`, or `TOOL STEPS gate`.
import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

/** The parent process sends true and false. */
let isDown = false;
process.on("message", (down) => (isDown = down));

const usage = { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 };

function reply(messages) {
  // A long run's history is compacted, which asks for a summary and adds it as another message.
  const request = messages.findLast(({ role, content }) => role === "user" && /^\w+ \d/.test(content));
  if (!request) return { content: "Steps were taken." };
  const [tool, steps, gate] = request.content.split("\n", 1)[0].split(" ");
  const last = messages.at(-1);
  const done = last.role === "tool" ? Number.parseInt(last.content, 10) : 0;
  if (done >= Number(steps) + (gate ? 1 : 0)) return { content: `done ${done}` };
  const called = { name: done < Number(steps) ? tool : gate, arguments: JSON.stringify({ step: done + 1 }) };
  return { tool_calls: [{ index: 0, id: `call_${done}`, type: "function", function: called }] };
}

async function answer(request, response) {
  const { messages, stream, model } = await json(request);
  if (isDown) return response.writeHead(503).end();
  if (/^\d/.test(model)) await sleep(Number.parseInt(model, 10));
  const message = { role: "assistant", ...reply(messages) };
  const finish_reason = message.tool_calls ? "tool_calls" : "stop";
  // As a provider's does, the id makes each reply unique, so that the store can't keep one copy for all runs.
  const id = randomUUID();
  response.setHeader("content-type", stream ? "text/event-stream" : "application/json");
  if (!stream) return response.end(JSON.stringify({ id, choices: [{ message, finish_reason }], usage }));
  for (const chunk of [
    { choices: [{ delta: message }] },
    { choices: [{ delta: {}, finish_reason }], usage },
  ]) {
    response.write(`data: ${JSON.stringify({ id, ...chunk })}\n\n`);
  }
  return response.end("data: [DONE]\n\n");
}

const server = createServer(
  { keepAliveTimeout: 120_000 },
  (request, response) => void answer(request, response),
);
server.listen(0, "127.0.0.1", 10_000, () => process.send(`http://127.0.0.1:${server.address().port}/v1`));
process.on("disconnect", () => process.exit());
