import { expect, it } from "vitest";
import type { ModelError } from "#contracts";
import { openai, withOfferedModels } from "./index.ts";
import { answers, provider, type Reply } from "./provider.fixture.ts";

const UNKNOWN: ModelError = { code: "invalid_request", status: 404, message: "No." };
const listOf = (...ids: string[]) => answers(200, { data: ids.map((id) => ({ id })) });

async function explain(list: Reply, error = UNKNOWN) {
  const { baseURL, requests } = await provider(list);
  const model = openai({ model: "gpt-5", baseURL });
  return { ...(await withOfferedModels(model, error, new AbortController().signal)), requests };
}

it("names the newest of the model's family first, and no more than ten", async () => {
  const others = Array.from({ length: 20 }, (_, index) => `voice-${index}`);
  const { message } = await explain(listOf(...others, "gpt-image-2", "gpt-5.6-sol", "gpt-6.2-sol"));

  expect(message).toMatch(
    /^No\. The endpoint offers: gpt-6.2-sol, gpt-5.6-sol, gpt-image-2, .*, and 13 more\.$/,
  );
});

it("leaves out a model that is listed after its shutdown", async () => {
  const list = answers(200, {
    data: [
      { id: "gpt-5", shutdown_date: "2020-01-01" },
      { id: "next", shutdown_date: null },
    ],
  });
  expect((await explain(list)).message).toBe("No. The endpoint offers: next.");
});

it.each([listOf("gpt-5"), answers(403, {}), answers(200, "<html>")])(
  "adds nothing when the model is offered, or there is no list",
  async (list) => expect((await explain(list)).message).toBe("No."),
);

it("asks for the list only when the error is about the model", async () => {
  const about = (message: string) =>
    explain(listOf("next"), { code: "invalid_request", status: 400, message });

  expect((await about("Invalid model: gpt-5")).requests).toMatchObject([
    { method: "GET", url: "/v1/models" },
  ]);
  expect((await about("Unknown parameter.")).requests).toEqual([]);
});
