// The shop's backend. It holds the API key and gives the page a token. No message passes through it.
import { randomUUID } from "node:crypto";
import { serveStatic } from "@hono/node-server/serve-static";
import { Hono } from "hono";
import { createClient } from "surety/client";
import { refunds } from "../refund/payments.mjs";

export function shop({ url, apiKey, dir, pageDir }) {
  const surety = createClient({ url, apiKey });
  // A real shop takes these two from its sign-in.
  const [userId, conversationId] = ["ada", randomUUID()];

  return new Hono()
    .post("/session", async (c) => {
      const { token } = await surety.conversations.createToken(conversationId, {
        userId,
        agentId: "support",
      });
      return c.json({ url, token, conversationId });
    })
    .get("/ledger", (c) => c.json(refunds(dir)))
    .use(serveStatic({ root: pageDir }));
}
