import { chmodSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { call, fail, startScriptedModel } from "../../packages/testing/src/index.ts";
import { freshDatabase, freshFolder, freshNats, writeFolder } from "../support/fresh.ts";
import { surety, writeConfig } from "../support/stack.ts";

const PING = call("ping", { text: "hello" });

async function scripted(script, options?) {
  const server = await startScriptedModel(script, options);
  onTestFinished(server.close);
  return server;
}

const doctor = (env, ...flags) =>
  surety(["doctor", "--data-dir", freshFolder(), ...flags], { cwd: freshFolder(), env });

async function findings(env, ...flags) {
  const { code, stdout } = await doctor(env, "--json", ...flags);
  const { ok, checks } = JSON.parse(stdout);
  expect(code).toBe(ok ? 0 : 1);
  return {
    ok,
    ...Object.fromEntries(checks.map(({ name, status, message }) => [name, `${status}: ${message}`])),
  };
}

it("passes with no config and no stack, after one real tool call", async () => {
  const { url, requests } = await scripted([PING]);
  const { code, stdout } = await doctor({
    OPENAI_BASE_URL: url,
    SURETY_MODEL: "scripted",
    SURETY_MODEL_API: "responses",
  });

  expect(stdout).toMatch(/config: There is no config file[\s\S]*model main: scripted at .* made a tool call/);
  expect(stdout).toMatch(
    /sandbox: A command ran[\s\S]*Postgres: No stack[\s\S]*NATS: No stack[\s\S]*A run can work here/,
  );
  expect(code).toBe(0);
  expect(requests).toMatchObject([{ api: "responses", tools: ["ping"] }]);
});

it("names each model's fault with its remedy, and uses the servers that the variables name", async () => {
  const listed = [
    { id: "current" },
    { id: "leaving", shutdown_date: "2999-01-01" },
    { id: "gone", shutdown_date: "2020-01-01" },
    { id: "locked" },
    { id: "talker" },
  ];
  const replies = { locked: fail(401, { message: "Not sk-a-secret." }), talker: "Hello." };
  const { url } = await scripted(({ model }) => replies[model] ?? PING, { models: listed });
  const config = writeConfig(`import { openai } from "surety";
    const at = (model, baseURL = "${url}") => [model, openai({ model, baseURL, apiKey: "sk-a-secret" })];
    const names = ["current", "leaving", "gone", "locked", "talker", "typo"];
    export default { models: Object.fromEntries([...names.map((name) => at(name)), at("down", "http://127.0.0.1:1")]) };`);
  const nats = await freshNats();
  onTestFinished(() => nats.stop());

  expect(
    await findings({ DATABASE_URL: await freshDatabase(), NATS_URL: nats.url }, "--config", config),
  ).toMatchObject({
    ok: false,
    "model current": expect.stringMatching(/^ok/),
    "model leaving": expect.stringMatching(/^warning: .*shuts down on 2999-01-01/),
    "model gone": expect.stringMatching(/^fault: .*shut down on 2020-01-01. Name another/),
    "model locked": expect.stringMatching(/^fault: .*Not \[hidden\].*Check the model's apiKey/),
    "model talker": expect.stringMatching(/^fault: .*no tool call.*--jinja/),
    "model typo": expect.stringMatching(/^fault: .*offers: talker, locked, leaving, current\.$/),
    "model down": expect.stringMatching(/^fault: .*ECONNREFUSED.*Check baseURL/),
    Postgres: expect.stringMatching(/^ok: .*DATABASE_URL answers/),
    NATS: expect.stringMatching(/^ok: .*NATS_URL answers/),
  });
});

it("goes on past a broken config, to a sandbox that is forbidden and servers that are down", async () => {
  const script = "#!/bin/sh\necho 'bwrap: setting up uid map: Permission denied' >&2; exit 1\n";
  const bwrap = join(writeFolder(freshFolder(), { bwrap: script }), "bwrap");
  chmodSync(bwrap, 0o755);
  const env = {
    SURETY_BWRAP: bwrap,
    DATABASE_URL: "postgres://me:a-secret@127.0.0.1:1/db",
    NATS_URL: "nats://me:a-secret@127.0.0.1:1",
  };
  const found = await findings(env, "--config", writeConfig("export default { modles: {} };"));

  expect(found).toEqual({
    ok: false,
    config: expect.stringMatching(/^fault: .*"modles"/),
    sandbox: expect.stringMatching(/^fault: .*sysctl -w kernel.apparmor_restrict_unprivileged_userns=0/),
    Postgres: expect.stringMatching(/^fault: .*127.0.0.1:1.*Check that it is running/),
    NATS: expect.stringMatching(/^fault: .*127.0.0.1:1.*that it is running/),
  });
  expect(JSON.stringify(found)).not.toContain("a-secret");
});

it("needs no sandbox where the config does without", async () => {
  const { url } = await scripted([PING]);
  const config = writeConfig(`import { openai } from "surety";
    import { shell } from "surety/tools";
    export default { models: { main: openai({ model: "scripted", baseURL: "${url}" }) }, tools: [shell({ sandbox: "none" })] };`);

  expect(await findings({ SURETY_BWRAP: "/no/such/bwrap" }, "--config", config)).toMatchObject({ ok: true });
});
