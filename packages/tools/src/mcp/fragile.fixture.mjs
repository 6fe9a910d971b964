// An MCP server over stdio that notes each call in a file, and dies in the middle of one or never answers it.
// Its tool `answer` replies with the JSON that it is given.
import { appendFileSync } from "node:fs";
import { createInterface } from "node:readline";

const tools = ["crash", "process.id", "hang", "answer"].map((name) => ({
  name,
  inputSchema: { type: "object" },
}));
const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: "fragile", version: "1" },
  }),
  "tools/list": () => ({ tools }),
  "tools/call": ({ name }) => {
    appendFileSync("calls", `${name}\n`);
    if (name === "crash") process.exit(1);
    return { content: [{ type: "text", text: String(process.pid) }] };
  },
};

for await (const line of createInterface(process.stdin)) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined || params?.name === "hang") continue;
  if (params?.name === "answer") {
    console.log(`{"jsonrpc":"2.0","id":${JSON.stringify(id)},${params.arguments.raw}}`);
    continue;
  }
  const answer = methods[method]
    ? { result: methods[method](params) }
    : { error: { code: -32601, message: "Method not found" } };
  console.log(JSON.stringify({ jsonrpc: "2.0", id, ...answer }));
}
