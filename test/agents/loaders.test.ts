import { describe, expect, it, onTestFinished, vi } from "vitest";
import { connectNats } from "../../packages/adapters/src/index.ts";
import {
  AgentVersionError,
  createAgent,
  InMemoryAgentLoader,
  MissingRegistrationError,
  ToolConflictError,
  UnknownAgentError,
  z,
} from "../../packages/host/src/public.ts";
import { ACTIVE_TTL_MS, strictLoader } from "../../packages/runtime/src/index.ts";
import { testLoader } from "../../packages/testing/src/index.ts";
import { freshNats } from "../support/fresh.ts";
import { catalogOf, model, postgresStore, support, tool } from "./catalog.fixture.ts";

const VERSIONS = { agentId: "support", olderVersion: "1", activeVersion: "2" };
const whole = (version) =>
  createAgent({ id: "support", version, instructions: "Help.", model: model(), tools: [tool("refund")] });

async function published(options) {
  const first = catalogOf(options);
  await first.catalog.publish([support("1"), support("2")], "ann");
  return { ...first, activate: (version) => first.catalog.activate({ id: "support", version }, "ann") };
}

describe("InMemoryAgentLoader", () => {
  testLoader(it, () => ({ ...VERSIONS, loader: new InMemoryAgentLoader(whole("1"), whole("2")) }));

  it("is frozen when built", async () => {
    const agents = [whole("1")];
    const loader = new InMemoryAgentLoader(agents);
    agents.push(whole("2"));
    expect((await loader.loadActive("support")).version).toBe("1");
  });
});

describe("the loader on Postgres", () => {
  testLoader(it, async () => ({ ...VERSIONS, ...(await published({ store: await postgresStore() })) }));

  it("reads a version once, however many runs want it", async () => {
    const { loader, store } = await published();
    const find = vi.spyOn(store.agents, "find");
    const agents = await Promise.all(Array.from({ length: 20 }, () => loader.load("support", "1")));
    expect(new Set([...agents, await loader.load("support", "1")]).size).toBe(1);
    expect(find).toHaveBeenCalledOnce();
  });

  it("hears of another process's change over NATS, with no time passing", async () => {
    const server = await freshNats();
    const buses = await Promise.all([connectNats(server), connectNats(server)]);
    onTestFinished(() => Promise.all(buses.map((bus) => bus.close())).then(() => server.stop()));
    const { store, activate } = await published({ bus: buses[0] });
    const { loader } = catalogOf({ store, bus: buses[1], clock: { now: () => 0 } });
    await buses[1].depth("planner");
    expect((await loader.loadActive("support")).version).toBe("2");
    await activate("1");
    await expect
      .poll(async () => (await loader.loadActive("support")).version, { timeout: 20_000 })
      .toBe("1");
  });

  it("sees a change after five seconds when the signal is lost", async () => {
    const { store, activate } = await published();
    let now = 0;
    const { loader } = catalogOf({ store, clock: { now: () => now } });
    await loader.loadActive("support");
    await activate("1");
    now = ACTIVE_TTL_MS - 1;
    expect((await loader.loadActive("support")).version).toBe("2");
    now = 5_000;
    expect((await loader.loadActive("support")).version).toBe("1");
  });

  it("keeps no failure", async () => {
    const { store, catalog } = catalogOf();
    const { loader } = catalogOf({ store });
    await expect(loader.loadActive("support")).rejects.toThrow(UnknownAgentError);
    await catalog.publish([support("1")], "ann");
    expect((await loader.loadActive("support")).version).toBe("1");
  });

  it("gives an old agent its own tool and model after the config has moved on", async () => {
    const { store } = await published();
    const { loader, catalog } = catalogOf({
      store,
      models: { main: model("newer"), retained: model() },
      tools: [tool("refund"), tool("refund", { version: "2" })],
    });
    await catalog.publish([support("3")], "ann");
    const codeOf = ({ model, tools }) => [model.id, tools[0].version];
    expect(codeOf(await loader.load("support", "1"))).toEqual([model().id, "1"]);
    expect(codeOf(await loader.load("support", "3"))).toEqual([model("newer").id, "2"]);
  });
});

describe("the four errors", () => {
  async function expectError(loading, kind, words) {
    await expect(loading).rejects.toThrow(kind);
    await expect(loading).rejects.toThrow(words);
  }

  it("an unknown id", async () => {
    const { loader } = await published();
    await expectError(loader.loadActive("suport"), UnknownAgentError, /"suport"\. Check the id/);
  });

  it("a deleted version, also one that another process had cached", async () => {
    const { catalog, store, bus } = await published();
    const { loader } = catalogOf({ store, bus });
    await loader.load("support", "1");
    await catalog.retire({ id: "support", version: "1" }, "ann");
    await vi.waitFor(() =>
      expectError(loader.load("support", "1"), AgentVersionError, /"1".*retired.*Publish it/),
    );
  });

  it.for([
    [{ models: { main: model("other") } }, /the model ".*scripted" \(its "main"\)/],
    [{ tools: [] }, /the tool "refund" at version 1, which/],
    [{ tools: [tool("refund", { version: "2" })] }, /the tool "refund" at version 1, which/],
    [
      { tools: [tool("refund", { input: z.object({ why: z.string() }) })] },
      /with the input schema that it had/,
    ],
  ])("a missing registration: %#", async ([config, words]) => {
    const { store } = await published();
    const { loader } = catalogOf(Object.assign({ store }, config));
    await expectError(loader.load("support", "1"), MissingRegistrationError, words);
  });

  it("a conflict of tool names", async () => {
    const twice = catalogOf().catalog.publish([support("1", { tools: ["refund", "refund"] })], "ann");
    await expectError(twice, ToolConflictError, /"refund" in agent "support". Rename/);
    expect(() => catalogOf({ tools: [tool("refund"), tool("refund")] })).toThrow(ToolConflictError);
    expect(() => catalogOf({ tools: [tool("@look")] })).toThrow(/and Surety itself/);
  });
});

describe("a user's loader", () => {
  const agents = new Map(["1", "2"].map((version) => [`support@${version}`, whole(version)]));
  const load = async (id, version) => agents.get(`${id}@${version}`) ?? null;
  const own = { load, loadActive: (id) => load(id, "2") };
  const fallsBack = { ...own, load: async (id, version) => (await load(id, version)) ?? own.loadActive(id) };

  testLoader(it, () => ({ ...VERSIONS, loader: own }));

  it.for([
    [fallsBack, "never answers a missing version with another"],
    [{ ...own, load: own.loadActive }, "loads exactly the version that is asked for"],
    [{ ...own, loadActive: () => load("support", "2") }, "refuses an unknown id"],
    [
      { ...own, load: async () => ({ ...whole("1") }) },
      "returns agents that one run can't change under another",
    ],
  ])("fails the suite when it breaks a rule: %#", async ([loader, rule]) => {
    const suite = new Map();
    testLoader(
      (name, body) => suite.set(name, body),
      () => ({ ...VERSIONS, loader }),
    );
    await expect(suite.get(rule)()).rejects.toMatchObject({ code: "ERR_ASSERTION" });
  });

  it("is held to the contract when it runs", async () => {
    await expect(strictLoader(own).load("support", "9")).rejects.toThrow(AgentVersionError);
    await expect(strictLoader(own).loadActive("other")).rejects.toThrow(UnknownAgentError);
    await expect(strictLoader(fallsBack).load("support", "9")).rejects.toThrow(/gave version "2" for "9"/);
    const givesData = strictLoader({ loadActive: async () => support("1") });
    await expect(givesData.loadActive("support")).rejects.toThrow(/Build it with defineAgent/);
    const isDown = strictLoader({ load: () => Promise.reject(new Error("ECONNREFUSED")) });
    await expect(isDown.load("support", "1")).rejects.toMatchObject({ code: "unavailable" });
  });
});
