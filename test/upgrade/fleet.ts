import { join } from "node:path";
import { onTestFinished } from "vitest";
import { freePort } from "../../packages/stack/src/index.ts";
import { startScriptedModel } from "../../packages/testing/src/index.ts";
import { startLedger } from "../chaos/ledger.ts";
import { script } from "../chaos/workload.ts";
import { freshDatabase, freshFolder, freshNats } from "../support/fresh.ts";
import { launch } from "../support/stack.ts";
import { firstRelease } from "./release.ts";

/** Servers that real processes of both releases share, with the chaos test's workload and outside world. */
export async function startFleet() {
  const old = firstRelease();
  const bins = { old: join(old, "bin/surety.js"), new: undefined };
  const [databaseUrl, nats, model, ledger] = await Promise.all([
    freshDatabase(),
    freshNats(),
    startScriptedModel(script, { record: false }),
    startLedger(),
  ]);
  const dir = freshFolder();
  const shared = {
    DATABASE_URL: databaseUrl,
    NATS_URL: nats.url,
    SURETY_API_KEY: "key",
    SURETY_DATA_DIR: freshFolder(),
    SURETY_DATABASE_CONNECTIONS: "2",
    CHAOS_MODEL_URL: model.url,
    CHAOS_LEDGER_URL: ledger.url,
  };
  // The config is the one that was written for the first release. Each process gives it its own `surety`.
  const config = join(old, "test/chaos/surety.config.mjs");
  const launched = [];
  onTestFinished(async () => {
    await Promise.all(launched.map((command) => command.stop("SIGKILL")));
    ledger.close();
    await Promise.all([model.close(), nats.stop()]);
  });

  function surety(release, args, env = {}) {
    launched.push(launch(args, { bin: bins[release], env: { ...shared, ...env } }));
    return launched.at(-1);
  }

  /** Starts a service, and doesn't wait for it. */
  async function spawn(release, name, env?) {
    const port = String(await freePort());
    const args = ["serve", name, "--config", config, "--dir", dir, "--port", port];
    return { ...surety(release, args, env), url: `http://127.0.0.1:${port}` };
  }

  async function serve(release, name, env?) {
    const service = await spawn(release, name, env);
    await service.printed(/"msg":"Ready"/);
    return service;
  }

  return {
    databaseUrl,
    ledger,
    surety,
    spawn,
    serve,
    oldModule: (name) => import(join(old, "dist/packages", name, "src/index.js")),
    /** Every error that any process has logged. */
    errors: () => launched.flatMap(({ output }) => output.stdout.match(/^\{"level":[56]0.*/gm) ?? []),
  };
}
