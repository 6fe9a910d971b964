import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { timed } from "../timing.mjs";

const BYTES = 30_000_000;

/** Texts of 30 MB. Every other one compresses well, and so is stored deflated. */
export async function files(stack, report) {
  const attachments = [];
  for (let index = 0; index < 40; index++) {
    const noise = randomBytes(index % 2 ? 0.75 * BYTES : 600).toString("base64");
    attachments.push(
      await stack.client.artifacts.upload(Buffer.alloc(BYTES, noise), { mediaType: "text/plain" }),
    );
  }
  report("peak MB after 40 uploads", stack.peakMemory());

  async function downloadSlowly({ sha256 }) {
    const headers = { authorization: `Bearer ${stack.apiKey}` };
    const response = await fetch(`${stack.url}/v1/artifacts/${sha256}`, { headers });
    await sleep(10_000);
    let bytes = 0;
    for await (const chunk of response.body) bytes += chunk.length;
    if (bytes !== BYTES) throw new Error(`A download had ${bytes} bytes.`);
  }
  await Promise.all(Array.from({ length: 60 }, (_, index) => downloadSlowly(attachments[index % 2])));
  report("peak MB after 60 slow downloads at once", stack.peakMemory());

  report("ms for a run with the 40 attached", await timed(() => stack.run({ steps: 0, attachments })));
  report("peak MB after that", stack.peakMemory());
}
