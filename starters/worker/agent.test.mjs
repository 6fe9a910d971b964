import { after, it } from "node:test";
import { fileURLToPath } from "node:url";
import { testTasks } from "surety/testing";

// The test runs in memory, and always on the scripted model.
delete process.env.SURETY_MODEL;
const { default: config } = await import("./surety.config.mjs");
const { scripted } = await import("./model.mjs");
after(() => scripted.close());

testTasks(it, fileURLToPath(new URL("evals.yaml", import.meta.url)), { config });
