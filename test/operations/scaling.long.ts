import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { createClient } from "../../packages/client/src/index.ts";
import { freePort } from "../../packages/stack/src/index.ts";
import { checkTree } from "../../packages/state/src/index.ts";
import { call, say, startScriptedModel } from "../../packages/testing/src/index.ts";
import { range } from "../gateway/gateway.fixture.ts";
import { outsiderOn } from "../gateway/nats.fixture.ts";
import { freshDatabase, freshFolder, freshNats } from "../support/fresh.ts";
import { launch, writeConfig } from "../support/stack.ts";

/** `npm run test:scale` sends 1,000. */
const INPUTS = Number(process.env.SURETY_TEST_INPUTS ?? 120);
const SLOTS = 4;
const eventually = (read) => expect.poll(read, { timeout: 240_000, interval: 50 });

/** Its one tool writes a line that can't be taken back, and waits, leaving a mark, while the file `closed` exists. */
const config = (modelUrl) => `
  import { appendFileSync, existsSync, writeFileSync } from "node:fs";
  import { setTimeout as sleep } from "node:timers/promises";
  import { defineTool, openai, z } from "surety";

  const refund = defineTool({
    name: "refund",
    description: "Refund an order.",
    input: z.object({}),
    timeoutMs: 600_000,
    async run(_, { runId }) {
      appendFileSync("ledger", runId + " " + process.pid + "\\n");
      for (await sleep(25); existsSync("closed"); await sleep(25)) writeFileSync("held-" + process.pid, "");
      return "Refunded.";
    },
  });
  export default {
    models: { main: openai({ model: "scripted", baseURL: "${modelUrl}" }) },
    tools: [refund],
    agents: [{ id: "support", model: "main", instructions: "Refund.", tools: ["refund"] }],
  };`;

/** Every tenth is bad, and every fifth is sent twice. */
const isBad = (n) => n % 10 === 3;
const messagesFor = (n) =>
  Array(n % 5 === 0 ? 2 : 1).fill({ runId: `r${n}`, userId: "ann", request: isBad(n) ? 7 : "Refund it." });

it(`gives one result for each valid id of ${INPUTS} while executors go from 1 to 4 to 1 and the gateway is killed`, {
  timeout: 600_000,
}, async () => {
  const script = [call("refund"), say("Done.")];
  const [model, databaseUrl, nats] = await Promise.all([
    startScriptedModel(script),
    freshDatabase(),
    freshNats(),
  ]);
  onTestFinished(() => Promise.all([model.close(), nats.stop()]));
  const [cwd, dataDir, port] = [freshFolder(), freshFolder(), await freePort()];
  writeConfig(config(model.url), cwd);
  const env = {
    DATABASE_URL: databaseUrl,
    NATS_URL: nats.url,
    SURETY_API_KEY: "key",
    SURETY_DATA_DIR: dataDir,
  };
  function serve(name, ...flags) {
    const service = launch(["serve", name, ...flags.map(String)], { cwd, env });
    onTestFinished(() => service.stop("SIGKILL"));
    return service;
  }
  const startExecutor = () => serve("executor", "--slots", SLOTS);
  const client = createClient({ url: `http://127.0.0.1:${port}`, apiKey: "key", retryMs: 120_000 });
  const ledger = () =>
    readFileSync(join(cwd, "ledger"), "utf8")
      .split("\n")
      .slice(0, -1)
      .map((line) => line.split(" "));
  const holding = () => readdirSync(cwd).filter((name) => name.startsWith("held-"));
  for (const name of ["ledger", "closed"]) writeFileSync(join(cwd, name), "");

  const gateway = serve("gateway", "--port", port);
  for (const name of ["planner", "scheduler", "finalizer"]) serve(name);
  startExecutor();
  await client.whoami();
  const outsider = await outsiderOn(nats.url);
  const [feed, rejected] = [await outsider.read("SURETY_EVENTS"), await outsider.read("SURETY_REJECTED")];
  const publishThird = (third) =>
    Promise.all(
      range(1, INPUTS)
        .filter((n) => n % 3 === third)
        .flatMap(messagesFor)
        .map((input) => outsider.publish(input)),
    );

  // One executor is full, and three more join its backlog.
  await publishThird(0);
  await eventually(() => ledger().length).toBe(SLOTS);
  const extras = range(1, 3).map(startExecutor);
  await eventually(holding).toHaveLength(4);
  rmSync(join(cwd, "closed"));

  // The gateway dies with inputs in its hands, and more arrive while it is down.
  await publishThird(1);
  await gateway.stop("SIGKILL");
  await publishThird(2);
  expect(await outsider.inputsLeft()).toBeGreaterThanOrEqual(INPUTS / 3);

  // Three executors leave with calls in flight.
  await eventually(() => ledger().length).toBeGreaterThan(INPUTS / 4);
  writeFileSync(join(cwd, "closed"), "");
  for (const mark of holding()) rmSync(join(cwd, mark));
  serve("gateway", "--port", port);
  await eventually(holding).toHaveLength(4);
  const leaving = Promise.all(extras.map((executor) => executor.stop()));
  await Promise.all(extras.map((executor) => executor.printed(/Draining/)));
  rmSync(join(cwd, "closed"));
  expect((await leaving).map(({ code }) => code)).toEqual([0, 0, 0]);

  const idsOf = (numbers) => numbers.map((n) => `r${n}`).sort();
  const valid = idsOf(range(1, INPUTS).filter((n) => !isBad(n)));
  const results = () => [
    ...new Map(
      feed.filter(({ type }) => type === "surety.run.finished").map(({ id, data }) => [id, data]),
    ).values(),
  ];
  await eventually(outsider.inputsLeft).toBe(0);
  await eventually(() => results().length).toBeGreaterThanOrEqual(valid.length);

  expect(
    results()
      .map(({ runId }) => String(runId))
      .sort(),
  ).toEqual(valid);
  expect(results().filter(({ data }) => data.result.outcome !== "completed")).toEqual([]);
  expect(
    ledger()
      .map(([runId]) => runId)
      .sort(),
  ).toEqual(valid);
  await eventually(() => [...new Set(rejected.map(({ runId }) => String(runId)))].sort()).toEqual(
    idsOf(range(1, INPUTS).filter(isBad)),
  );
  const histories = [];
  for (const runId of valid) histories.push(await client.events(runId));
  expect(checkTree(histories)).toEqual([]);
  expect(new Set(feed.map(({ id }) => id))).toEqual(new Set(histories.flat().map(({ id }) => id)));
});
