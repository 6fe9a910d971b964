import { expect, it, onTestFinished } from "vitest";
import { call, fail, startScriptedModel } from "../../packages/testing/src/index.ts";
import { freshDatabase, freshFolder } from "../support/fresh.ts";
import { runSuite } from "./suite.ts";
import { TASKS } from "./tasks.ts";

const edit = (path, oldText, newText) => call("edit_file", { path, oldText, newText });
const refund = (orderId, cents) => call("refund", { orderId, cents });

/** Each task's verdict, and the turns with which a scripted model earns it. */
const PLAYS = {
  tracking: ["failed", "It is AB1234."],
  stock: ["fault", fail(400, { message: "The schema of a tool is not supported." })],
  approved: ["passed", refund("B-22", 2900), "Refunded."],
  sum: ["passed", edit("sum.mjs", "a - b", "a + b"), "Fixed."],
  last: ["false", edit("last.mjs", "[items.length]", "[2]"), "Fixed."],
};

it("tells passes, a model's failures, false completions and faults apart, on a scripted model", async () => {
  const tasks = TASKS.filter(({ id }) => id in PLAYS);
  const model = await startScriptedModel((request) => {
    const task = tasks.find((task) => request.body.includes(JSON.stringify(task.request).slice(1, -1)));
    const [, ...turns] = PLAYS[task.id];
    return turns[request.step] ?? turns.at(-1);
  });
  onTestFinished(() => model.close());
  const env = { OPENAI_BASE_URL: model.url, SURETY_MODEL: "scripted" };
  const trials = await runSuite(tasks, { folder: freshFolder(), env, databaseUrl: await freshDatabase() });

  expect(trials).toMatchObject(tasks.map(({ id }) => ({ taskId: id, verdict: PLAYS[id][0] })));
  expect(trials[0].why).toContain("max_repairs, model layer");
  expect(model.requests.filter(({ body }) => /ZX4471|all cases hold/.test(body))).toEqual([]);
});
