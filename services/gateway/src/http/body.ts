import { messageOf, SuretyError } from "#base";

/** Refuses a body as soon as it is known to be too large, so that no more than the limit is ever held. */
export async function readBody(
  request: Request,
  maxBytes: number,
  refusal: () => Error,
): Promise<Uint8Array> {
  const declared = request.headers.get("content-length");
  if (Number(declared) > maxBytes) throw refusal();
  const bytes = await (declared ? whole(request, Number(declared)) : upTo(maxBytes, request)).catch(
    (error: unknown) => {
      throw new SuretyError("invalid_input", `The body broke off: ${messageOf(error)}. Send it again.`);
    },
  );
  if (bytes.length > maxBytes) throw refusal();
  return bytes;
}

/** `arrayBuffer` is quickest for a small body, and holds three copies of a large one. */
async function whole(request: Request, length: number): Promise<Uint8Array> {
  if (length < 2 ** 20) return new Uint8Array(await request.arrayBuffer());
  const bytes = Buffer.alloc(length);
  let size = 0;
  for await (const chunk of request.body ?? []) {
    bytes.set(chunk, size);
    size += chunk.length;
  }
  return bytes.subarray(0, size);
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
