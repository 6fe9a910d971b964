import { encodeRequest, openai } from "../../packages/models/src/index.ts";

/** An adapter as a user would write one. Its format wraps the prompt, and another adapter does its I/O. */
export function ownModel(baseURL) {
  const inner = openai({ model: "own", baseURL });
  return {
    ...inner,
    encoding: { format: "acme/1" },
    encode: (prompt) => JSON.stringify({ acme: prompt }),
    send: (body, options) => inner.send(encodeRequest(inner.encoding, JSON.parse(body).acme), options),
  };
}

export const PNG = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==",
  "base64",
);

/** One page with this line of text. Readers rebuild the table of offsets that it lacks. */
export function pdfWith(text) {
  const page = `BT /F1 12 Tf 20 100 Td (${text}) Tj ET`;
  const objects = [
    "<</Type/Catalog/Pages 2 0 R>>",
    "<</Type/Pages/Kids[3 0 R]/Count 1>>",
    "<</Type/Page/Parent 2 0 R/MediaBox[0 0 300 144]/Contents 4 0 R/Resources<</Font<</F1 5 0 R>>>>>>",
    `<</Length ${page.length}>>stream\n${page}\nendstream`,
    "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
  ];
  const body = objects.map((object, index) => `${index + 1} 0 obj\n${object}\nendobj\n`).join("");
  return Buffer.from(`%PDF-1.4\n${body}trailer\n<</Root 1 0 R>>\n%%EOF`);
}
