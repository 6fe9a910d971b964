import { createHash } from "node:crypto";
import { expect, it } from "vitest";
import { memoryStore } from "../../packages/adapters/src/index.ts";
import { canonicalJson } from "../../packages/base/src/index.ts";
import { z } from "../../packages/host/src/public.ts";
import { systemClock } from "../../packages/runtime/src/index.ts";
import { catalogOf, support, tool } from "./catalog.fixture.ts";

const refund = (words, more) =>
  tool("refund", {
    description: words,
    input: z
      .object({
        lines: z.array(z.object({ cents: z.int().describe(words) })).describe(words),
        why: z.union([z.string().describe(words), z.object({ code: z.int().describe(words) })]),
        ...more,
      })
      .describe(words),
  });
const withTool = (store, ...given) => catalogOf({ store, tools: [refund(...given)] });
const firstReleaseHash = (data) => createHash("sha256").update(canonicalJson(data)).digest("hex");

it("a reworded tool is the same version, for a published agent and for a deploy", async () => {
  const { store, catalog } = withTool(undefined, "Refund.");
  await catalog.publish([support("1")], "ann");

  const reworded = withTool(store, "Pay it back.");
  expect((await reworded.loader.load("support", "1")).tools[0].description).toBe("Pay it back.");
  expect(await reworded.catalog.breakages()).toEqual([]);
  expect(await reworded.catalog.publish([support("1")], "ann")).toMatchObject([{ status: "unchanged" }]);
});

it.for([
  ["a field", {}, { description: z.string() }],
  ["a field's type", { description: z.string() }, { description: z.int() }],
  [
    "a default",
    { note: z.any().default({ description: "a" }) },
    { note: z.any().default({ description: "b" }) },
  ],
])("%s that is called description is no wording", async ([, before, after]) => {
  const { store, catalog } = withTool(undefined, "Refund.", before);
  await catalog.publish([support("1")], "ann");

  const changed = withTool(store, "Refund.", after);
  await expect(changed.loader.load("support", "1")).rejects.toThrow(/with the input schema that it had/);
  await expect(changed.catalog.check([support("1")])).rejects.toMatchObject({ code: "version_conflict" });
});

it("format 1 gets the first release's pins and versions, and they stay after the upgrade", async () => {
  let format = 1;
  const store = memoryStore(systemClock, () => format);
  const agents = [support("1"), support(undefined)];
  const published = await withTool(store, "Refund.").catalog.publish(agents, "ann");
  const pins = {
    models: { main: "scripted" },
    tools: { refund: { version: "1", schemaHash: firstReleaseHash(refund("Refund.").inputSchema) } },
  };
  expect(await store.agents.list()).toMatchObject([
    { version: "1", pins },
    { version: firstReleaseHash([agents[1], pins]).slice(0, 12), pins },
  ]);

  format = 2;
  const { catalog, loader } = withTool(store, "Refund.");
  expect(await catalog.publish(agents, "ann")).toEqual(
    published.map((each) => ({ ...each, status: "unchanged" })),
  );
  expect((await loader.load("support", "1")).version).toBe("1");
});
