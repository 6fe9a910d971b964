import type { Model, ModelError, Prompt } from "#contracts";
import { bodyFor, encodeRequest, encodingOf, withOfferedModels } from "#models";
import { fault, ok, type Verdict, warning } from "./finding.ts";

/** Long enough for a local server to load its model. */
const TIMEOUT_MS = 120_000;
/** A model may answer in words once, and a provider may stumble once. */
const TRIES = 2;
const MAY_PASS: ModelError["code"][] = ["unavailable", "incomplete", "bad_generation"];

const TOOL = {
  name: "ping",
  description: "Test the connection.",
  inputSchema: { type: "object", properties: { text: { type: "string" } }, required: ["text"] },
};
const PROMPT: Prompt = {
  system: "You use tools when you are asked to.",
  messages: [{ role: "user", parts: [{ type: "text", text: 'Call the tool ping with the text "hello".' }] }],
  tools: [TOOL],
};

const REPLACE = "Name another model in the config, or in SURETY_MODEL for the built-in agent.";

/** One real tool call shows that the model is reachable, takes the key, is still served and can use tools. */
export async function checkModel(model: Model): Promise<Verdict> {
  model.checkSettings();
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const [problem, offered] = await Promise.all([tryToolCall(model, signal), model.listModels?.(signal)]);
  const name = `${model.id} at ${model.provider}`;
  const listed = offered?.find(({ id }) => id === model.id);
  const shutdown = listed?.shutdownDate;

  if (shutdown && Date.parse(shutdown) <= Date.now())
    return fault(`${name} was shut down on ${shutdown}. ${REPLACE}`);
  if (problem) return fault(`${name} failed. ${problem}`);
  if (shutdown) return warning(`${name} made a tool call, but it shuts down on ${shutdown}. ${REPLACE}`);
  // Servers answer to aliases that they don't list, and llama.cpp to any name at all.
  if (offered?.length && !listed) {
    const some = offered.slice(0, 5).map(({ id }) => id);
    return warning(
      `${name} made a tool call, but is not in the endpoint's list (${some.join(", ")}). Check its name.`,
    );
  }
  return ok(`${name} made a tool call.`);
}

/** What went wrong, if anything did. */
async function tryToolCall(model: Model, signal: AbortSignal, tries = TRIES): Promise<string | undefined> {
  const body = encodeRequest(encodingOf(model), { ...PROMPT, maxOutputTokens: model.maxOutputTokens });
  const exchange = await model.send(bodyFor(model, body), { signal, onText() {} });
  if ("reply" in exchange && exchange.reply.calls.some(({ malformed }) => !malformed)) return undefined;
  if (signal.aborted)
    return `It gave no reply within ${TIMEOUT_MS / 1000} s. Check baseURL, and the server's load.`;
  if (tries > 1 && ("reply" in exchange || MAY_PASS.includes(exchange.error.code))) {
    return tryToolCall(model, signal, tries - 1);
  }
  if ("error" in exchange) return (await withOfferedModels(model, exchange.error, signal)).message;
  if (exchange.reply.finish === "length") return "Its reply was cut off. Raise maxOutputTokens.";
  return (
    "It answers, but made no tool call. Turn tool calls on in the server (llama.cpp: --jinja; vLLM: " +
    "--enable-auto-tool-choice --tool-call-parser …), set capabilities: { tools: false }, or use another model."
  );
}
