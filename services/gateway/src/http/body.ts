import { messageOf, SuretyError } from "#base";

/** Refuses a body as soon as it is known to be too large, so that no more than the limit is ever held. */
export async function readBody(
  request: Request,
  maxBytes: number,
  refusal: () => Error,
): Promise<Uint8Array> {
  const declared = request.headers.get("content-length");
  if (Number(declared) > maxBytes) throw refusal();
  const bytes = await (declared ? whole(request) : upTo(maxBytes, request)).catch((error: unknown) => {
    throw new SuretyError("invalid_input", `The body broke off: ${messageOf(error)}. Send it again.`);
  });
  if (bytes.length > maxBytes) throw refusal();
  return bytes;
}

async function whole(request: Request): Promise<Uint8Array> {
  return new Uint8Array(await request.arrayBuffer());
}

async function upTo(maxBytes: number, { body }: Request): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  // Cancelling would close the connection before the refusal is sent.
  for await (const chunk of body?.values({ preventCancel: true }) ?? []) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > maxBytes) break;
  }
  return Buffer.concat(chunks);
}
