// Serves a support chat. Each line of input restarts the whole stack.
import { once } from "node:events";
import { createServer } from "node:http";
import { createInterface } from "node:readline";
import { getRequestListener } from "@hono/node-server";
import { slowly } from "surety/testing";
import { build } from "vite";
import { beside, chooseModel, freshFolder, surety } from "../demo.mjs";
import { shop } from "./backend.mjs";
import { reply } from "./script.mjs";

const [dir, pageDir] = [freshFolder("support-chat"), freshFolder("support-chat-page")];
const config = beside(import.meta.url, "surety.config.mjs");

async function startStack(port) {
  const args = ["dev", "--json", "--port", port, "--config", config, "--dir", dir];
  const dev = surety(args, ["ignore", "pipe", "inherit"]);
  const stop = () => {
    dev.kill();
    return dev.ended;
  };
  for await (const line of createInterface(dev.stdout)) return { ...JSON.parse(line), stop };
  throw new Error("The stack did not start.");
}

async function restart({ url, stop }) {
  await stop();
  console.log("The stack is down.");
  const next = await startStack(new URL(url).port);
  console.log("The stack is back.");
  return next;
}

const model = await chooseModel((request) => slowly(300, reply(request)));
await build({ root: beside(import.meta.url, "page"), logLevel: "error", build: { outDir: pageDir } });

// The gateway must know the page's origin as it starts, so the port is taken first.
const server = createServer().listen(0, "127.0.0.1");
await once(server, "listening");
const origin = `http://127.0.0.1:${server.address().port}`;
process.env.SURETY_CORS = origin;

const first = await startStack("0");
const answer = getRequestListener(shop({ ...first, dir, pageDir }).fetch);
server.on("request", (request, response) => void answer(request, response));
console.log(`The chat is at ${origin}. Say that your lamp arrived broken.`);
console.log("Reload the page at any time. Enter restarts the whole stack, and Ctrl-C ends the example.");

let stack = Promise.resolve(first);
const input = createInterface(process.stdin).on("line", () => {
  stack = stack.then(restart);
});
await Promise.race([once(process, "SIGINT"), once(process, "SIGTERM")]);

input.close();
server.close().closeAllConnections();
await (await stack).stop();
await model.close();
