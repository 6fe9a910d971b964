import { expect, it } from "vitest";
import { encodeRequest, encodingOf } from "./request.ts";

it.each([
  [true, "image"],
  [false, "text"],
])("gives a user's own format, with images %s, a picture as %s", (images, type) => {
  const encoding = encodingOf({ encoding: { format: "acme/1" }, capabilities: { images } });
  const messages = [{ role: "user", parts: [{ type: "image", mediaType: "image/png", base64: "AAAA" }] }];
  const prompt = JSON.parse(encodeRequest(encoding, { system: "", tools: [], messages }));
  expect(prompt.messages[0].parts).toMatchObject([{ type }]);
});
