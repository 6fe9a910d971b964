import { isGatewayFailure, textIn } from "#base";
import { type ToolContext, toolOutput } from "#contracts";
import { type Answer, isRead, type Outgoing } from "./exchange.ts";
import { causeOf } from "./failure.ts";

const MAX_BODY_BYTES = 4 * 2 ** 20;

export async function resultOf(
  asked: Outgoing,
  { request, response, unfollowed }: Answer,
  context: ToolContext,
) {
  const { bytes, cut, broken } = await readBody(response);
  const { status } = response;
  // A cookie is a credential that the server made, so the executor doesn't know to mask it.
  const headers = Object.fromEntries([...response.headers].filter(([name]) => name !== "set-cookie"));
  const body = textIn(bytes, headers["content-type"]);
  const summary = `${request.method} ${request.url.href}: HTTP ${status}`;
  const text = [
    summary,
    // Where a redirect made a GET of a write, its 200 must not pass for the write's own.
    ...(request === asked ? [] : [`[Redirected from ${asked.method} ${asked.url.href}]`]),
    ...(unfollowed ? [`[The redirect was not followed: ${unfollowed}]`] : []),
    ...(cut ? [`[The body is cut at ${bytes.length} bytes.]`] : []),
    ...(broken ? [`[The body broke off: ${broken}]`] : []),
    ...Object.entries(headers).map(([name, value]) => `${name}: ${value}`),
    "",
    body ?? `[${bytes.length} bytes of binary data]`,
  ].join("\n");
  const artifact = context.store(text, { mediaType: "text/plain" });
  const isLost = !isRead(request.method) && isGatewayFailure(status);
  return toolOutput({
    text: isLost ? `A proxy got no answer from the server, so this may have taken effect.\n${text}` : text,
    // A write's status line says what became of it, but half a page is no answer to a read.
    status: isLost ? "unknown" : broken && isRead(asked.method) ? "error" : "ok",
    facts: { status },
    value: { status, headers, body: body ?? "" },
    evidence: [{ kind: "response", uri: request.url.href, summary, artifact }],
  });
}

type Body = { bytes: Buffer; cut?: boolean; broken?: string };

async function readBody(response: Response): Promise<Body> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  try {
    for await (const chunk of response.body ?? []) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > MAX_BODY_BYTES) return { bytes: Buffer.concat(chunks, MAX_BODY_BYTES), cut: true };
    }
    return { bytes: Buffer.concat(chunks) };
  } catch (error) {
    return { bytes: Buffer.concat(chunks), broken: causeOf(error) };
  }
}
