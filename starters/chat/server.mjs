// Your backend. It holds the API key, and gives the page a token for one user's conversation.
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { createClient } from "surety/client";

const { SURETY_URL: url = "http://127.0.0.1:7878", SURETY_API_KEY: apiKey = "", PORT = 3000 } = process.env;
const surety = createClient({ url, apiKey });

async function session() {
  // Take these two from your own sign-in. As they are, every visitor is Ada.
  const [userId, conversationId] = ["ada", "support-ada"];
  const { token } = await surety.conversations.createToken(conversationId, { userId, agentId: "support" });
  return { url, token, conversationId };
}

createServer((request, response) => {
  const send = (status, type, body) => response.writeHead(status, { "content-type": type }).end(body);
  if (request.method === "POST" && request.url === "/session")
    session().then(
      (body) => send(200, "application/json", JSON.stringify(body)),
      (error) => send(502, "application/json", JSON.stringify({ detail: error.message })),
    );
  else send(200, "text/html", readFileSync(new URL("index.html", import.meta.url)));
}).listen(Number(PORT), "127.0.0.1", () => console.log(`The chat is at http://127.0.0.1:${PORT}`));
