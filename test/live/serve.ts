import { join } from "node:path";
import { freePort } from "../../packages/stack/src/index.ts";
import { launch } from "../../packages/stack/src/servers/launch.ts";
import { findLlama, findModel, MODEL } from "./fetch.ts";

/** Serves the model on loopback, after fetching what is missing. `env` points Surety at it. */
export async function serveModel(logFile: string) {
  const programs = findLlama();
  const port = await freePort();
  const flags = {
    model: findModel(programs),
    "chat-template-file": join(import.meta.dirname, "chat-template.jinja"),
    host: "127.0.0.1",
    port,
    "ctx-size": 8192,
    // With one slot, each request finds the one before it in the prompt cache.
    parallel: 1,
    temp: 0,
    // A small model that starts to repeat itself would fill its whole window.
    predict: 300,
    // Replies mostly copy from the prompt, so guessing ahead from it saves time and changes nothing.
    "spec-type": "ngram-simple",
    "spec-ngram-simple-size-n": 3,
    "spec-ngram-simple-size-m": 8,
  };
  const server = await launch({
    title: "llama-server",
    program: { path: join(programs, "llama-server"), major: 0, env: {} },
    args: ["--jinja", ...Object.entries(flags).flatMap(([name, value]) => [`--${name}`, String(value)])],
    // Huge pages for the weights, which are all read for each token.
    env: { GLIBC_TUNABLES: "glibc.malloc.hugetlb=1" },
    logFile,
    readyText: "listening on",
  });
  const env = { OPENAI_BASE_URL: `http://127.0.0.1:${port}/v1`, SURETY_MODEL: MODEL };
  return { env, stop: () => server.stop() };
}
