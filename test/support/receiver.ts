import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

/** A webhook's receiver on loopback. `answer` gives the status for each request, or a promise of it. */
export async function startReceiver(answer = (_request, _response): number | Promise<number> => 200) {
  const received = [];
  async function respond(incoming, response) {
    const body = await text(incoming).catch(() => undefined);
    if (body === undefined) return;
    const request = { path: incoming.url, headers: incoming.headers, body };
    received.push(request);
    response.writeHead(await receiver.answer(request, response), { connection: "close" }).end();
  }
  const server = createServer((incoming, response) => void respond(incoming, response));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const host = `127.0.0.1:${server.address().port}`;
  const receiver = {
    host,
    url: `http://${host}`,
    received,
    answer,
    close: () => server.close().closeAllConnections(),
  };
  return receiver;
}
