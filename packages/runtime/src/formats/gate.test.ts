import { expect, it, onTestFinished } from "vitest";
import { z } from "zod";
import { event, eventSchemas, omittable } from "#contracts";
import { memoryStore } from "../../../../test/support/memory.ts";
import { createRuntime } from "../actor/runtime.ts";
import { systemClock } from "../ports/index.ts";
import { admitAgent, requireFormat, WriteGate } from "./gate.ts";

const KEY = { workspaceId: "north", runId: "run" };
const ACCEPTED = event("run.accepted", {
  agent: { id: "a", version: "1" },
  userId: "ada",
  request: [],
  budget: {},
});
const NAMES_THE_COMMAND = /needs format 2 .* `surety migrate --finish`/;

/** Gives an event the schema that a later change might. */
function reshape(type, change) {
  const schema = eventSchemas[type];
  eventSchemas[type] = change(schema);
  onTestFinished(() => {
    if (schema) eventSchemas[type] = schema;
    else delete eventSchemas[type];
  });
}

async function runIn(format) {
  const database = { format };
  const store = memoryStore(systemClock, () => database.format);
  const { runs } = createRuntime({ store, bus: { post() {}, signal() {} } });
  await runs.start(KEY, [ACCEPTED]);
  const write = (type, data) => runs.change(KEY, () => ({ events: [{ type, data }] }));
  const stored = async () => (await store.log.read(KEY, { after: 1 })).map(({ data }) => data);
  return { database, store, write, stored };
}

it.each([
  ["run.stopping", { reason: "bored", detail: "" }, /"reason": Invalid option/],
  ["run.stopping", { reason: "cancelled" }, /"detail" is missing/],
  ["run.stopping", { reason: "cancelled", detail: "", colour: 1 }, /unknown field "colour"/],
  ["effect.not_found", { callId: "c", attempt: Number.NaN }, /"attempt"/],
  ["run.teleported", {}, /no such type/],
])("stores no invalid %s: %j", async (type, data, problem) => {
  const { write, stored } = await runIn(2);
  await expect(write(type, data)).rejects.toThrow(problem);
  expect(await stored()).toEqual([]);
});

it("refuses a new field in format 1, and takes it as soon as the upgrade is finished", async () => {
  reshape("message.received", (schema) => schema.extend({ urgent: z.boolean().optional() }));
  const { database, write, stored } = await runIn(1);
  const plain = { message: [], by: "ada" };

  await write("message.received", { ...plain, urgent: undefined });
  await expect(write("message.received", { ...plain, urgent: true })).rejects.toThrow(
    /^The event message.received with "urgent" needs format 2/,
  );
  database.format = 2;
  await write("message.received", { ...plain, urgent: true });
  expect(await stored()).toEqual([plain, { ...plain, urgent: true }]);
});

it("refuses a new value and a new type in format 1", async () => {
  reshape("run.stopping", (schema) => schema.extend({ reason: z.enum(["bored"]) }));
  reshape("run.teleported", () => z.strictObject({}));
  const { write } = await runIn(1);
  await expect(write("run.stopping", { reason: "bored", detail: "" })).rejects.toThrow(
    'reason "bored" needs',
  );
  await expect(write("run.teleported", {})).rejects.toThrow(NAMES_THE_COMMAND);
});

it("leaves an omittable field out of format 1, from the state too", async () => {
  reshape("run.stopping", (schema) => schema.extend({ hint: omittable(z.string()) }));
  const { write, stored } = await runIn(1);
  const { run } = await write("run.stopping", { reason: "cancelled", detail: "", hint: "Try again." });
  expect(await stored()).toEqual([{ reason: "cancelled", detail: "" }]);
  expect(JSON.stringify(run)).not.toContain("Try again.");
});

it.each([1, 2])("finds an omittable field within lists and unions, in format %i", async (format) => {
  const block = z.strictObject({ type: z.literal("text"), text: z.string(), lang: omittable(z.string()) });
  reshape("message.received", (schema) => schema.extend({ message: z.array(z.union([z.null(), block])) }));
  const data = { message: [{ type: "text", text: "Hi", lang: "en" }], by: "ada" };
  const gate = new WriteGate({ format: async () => format });
  const [stored] = await gate.admit([{ type: "message.received", version: 1, data }]);
  expect(stored.data.message[0].lang).toBe(format === 1 ? undefined : "en");
});

it("refuses in format 1 a feature, and an agent with a setting that the first release would pass over", async () => {
  const { database, store } = await runIn(1);
  const definition = { id: "a", model: "m", instructions: "Help." };
  const agent = (more) => ({
    id: "a",
    definition: { ...definition, ...more },
    pins: { models: {}, tools: {} },
  });

  await admitAgent(store, agent({ name: "Ça va", memory: undefined }));
  await expect(admitAgent(store, agent({ budget: { maxMoons: 1 } }))).rejects.toThrow(
    '"budget.maxMoons" needs',
  );
  await expect(requireFormat(store, 2, "A schedule")).rejects.toThrow(NAMES_THE_COMMAND);
  database.format = 2;
  await admitAgent(store, agent({ budget: { maxMoons: 1 } }));
  await requireFormat(store, 2, "A schedule");
});
