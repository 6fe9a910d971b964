import { describe, expect, it } from "vitest";
import { event, ROOT_TASK } from "../../packages/contracts/src/index.ts";
import { contradiction } from "../../packages/state/src/index.ts";
import { asking, awaitingApproval, finished, leftUnknown } from "./events.fixture.ts";
import { gatewayWithRun, refusalOf } from "./gateway.fixture.ts";

const dataOf = async (client, type) =>
  (await client.events("r1")).filter((each) => each.type === type).map(({ data }) => data);

it("knows a decision again after its call and its run have ended", async () => {
  const { client, append } = await gatewayWithRun();
  await append("r1", awaitingApproval("r1", "c1"));
  await client.decide("r1.c1", { decision: "approve" });
  const paid = event("tool.finished", {
    callId: "c1",
    taskId: ROOT_TASK,
    status: "ok",
    observation: "Paid.",
  });
  await append("r1", [paid, finished()]);

  await client.decide("r1.c1", { decision: "approve" });
  expect((await refusalOf(client.decide("r1.c1", { decision: "deny" }))).message).toContain("was approved");
  expect(await dataOf(client, "approval.decided")).toHaveLength(1);
});

describe("a message", () => {
  it("is taken once under its id, also after the run's end", async () => {
    const { client, append } = await gatewayWithRun();
    const send = (text) => client.message("r1", text, { messageId: "m1" });
    await Promise.all([send("Be brief."), send("Be brief.")]);
    await append("r1", [finished()]);

    await send("Be brief.");
    expect((await refusalOf(send("Be long."))).code).toBe("run_conflict");
    expect(await dataOf(client, "message.received")).toHaveLength(1);
  });

  it("answers its own question once, and never passes for the answer to another", async () => {
    const { client, append } = await gatewayWithRun();
    await append("r1", [...asking("c1", "Refund Ann?"), ...asking("c2", "Refund Bo?")]);
    await client.message("r1", "Yes", { callId: "c1", messageId: "m1" });
    await client.message("r1", "Yes", { callId: "c1" });
    await client.message("r1", "Yes", { messageId: "m1" });

    expect((await refusalOf(client.message("r1", "No", { callId: "c1" }))).code).toBe("not_open");
    const reused = client.message("r1", "Yes", { callId: "c2", messageId: "m1" });
    expect((await refusalOf(reused)).code).toBe("run_conflict");
    expect(await dataOf(client, "message.received")).toMatchObject([{ callId: "c1" }]);
  });
});

it("makes one fork under an id, and refuses another fork that id", async () => {
  const { client } = await gatewayWithRun();
  const request = { runId: "f1", at: 1 };
  const [one, other] = await Promise.all([client.fork("r1", request), client.fork("r1", request)]);
  expect([other, await client.fork("r1", request)]).toEqual([one, one]);

  for (const change of [{ tools: "live" }, { agentId: "other" }, { runId: "r1" }])
    expect((await refusalOf(client.fork("r1", { ...request, ...change }))).code).toBe("run_conflict");
  expect((await client.list()).runs).toHaveLength(2);
});

describe("a person's word on an effect", () => {
  /** The call `c1` waited in vain for the signal `paid`, and a person has found that it did not happen. */
  async function resolved() {
    const { client, append } = await gatewayWithRun();
    const [requested, unknown] = leftUnknown("c1");
    await append("r1", [
      requested,
      event("wait.started", { callId: "c1", attempt: 1, signal: "paid" }),
      event("wait.expired", { callId: "c1", reason: "timeout" }),
      unknown,
      finished(),
    ]);
    const resolve = (outcome, note) => client.resolve("r1", "c1", { outcome, note });
    await resolve("not_done", "It is not in the ledger.");
    return {
      client,
      resolve,
      signal: (id) => client.signal("r1", { id, name: "paid" }),
      needsPerson: async () => (await client.list({ needs: "resolution" })).runs.length > 0,
      async lateResult(outcome) {
        const contradicts = contradiction(await append("r1", []), "c1", outcome === "done");
        const call = { callId: "c1", taskId: ROOT_TASK, tool: "refund", attempt: 1 };
        const late = { ...call, outcome, by: "late result", contradicts, observation: "It is over." };
        await append("r1", [event("effect.resolved", late)]);
      },
    };
  }

  it("is recorded once, and stands against the opposite word", async () => {
    const { client, resolve } = await resolved();
    await resolve("not_done", "It is not in the ledger.");
    expect((await refusalOf(resolve("done"))).message).toContain("did not take effect, says operator");
    expect(await dataOf(client, "effect.resolved")).toHaveLength(1);
  });

  it("needs no person again after a late result that agrees", async () => {
    const { lateResult, needsPerson } = await resolved();
    await lateResult("failed");
    expect(await needsPerson()).toBe(false);
  });

  it("overrules a late result only with a new note", async () => {
    const { lateResult, resolve, needsPerson } = await resolved();
    await lateResult("done");
    for (const note of [undefined, "It is not in the ledger."])
      expect((await refusalOf(resolve("not_done", note))).message).toContain("new note");
    expect(await needsPerson()).toBe(true);

    await resolve("not_done", "The bank sent it back.");
    expect(await needsPerson()).toBe(false);
  });

  it("stays contradicted until a person has seen it, however often the late signal comes", async () => {
    const { client, signal, resolve, needsPerson } = await resolved();
    for (const id of ["s1", "s1", "s2"]) {
      await signal(id);
      expect(await needsPerson(), id).toBe(true);
    }

    await resolve("done");
    await resolve("done");
    await signal("s3");
    expect(await needsPerson()).toBe(false);
    const events = await dataOf(client, "effect.resolved");
    expect(events.map(({ by, signalId = by }) => signalId)).toEqual([
      "operator",
      "s1",
      "s2",
      "operator",
      "s3",
    ]);
  });
});
