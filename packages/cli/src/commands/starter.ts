import { cpSync, existsSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, resolve } from "node:path";
import { SuretyError } from "#base";
import { print } from "../terminal.ts";

const FIRST_STEPS = {
  chat: [
    "SURETY_CORS=http://127.0.0.1:3000 surety dev",
    "SURETY_API_KEY=KEY node server.mjs   # in another terminal, with the key that it prints",
  ],
  coding: [`surety run "A cent gets lost. Fix it." --dir sample --check "npm test"`],
  worker: [
    "surety dev",
    `SURETY_API_KEY=KEY node submit.mjs T-1 "I was charged twice."   # in another terminal, with its key`,
  ],
};

export type Starter = keyof typeof FIRST_STEPS;

const SURETY = dirname(createRequire(import.meta.url).resolve("surety/package.json"));

/** Copies a folder of `starters/`, or nothing if one of its names is taken. */
export function writeStarter(starter: Starter, dir: string): void {
  const source = join(SURETY, "starters", starter);
  const names = readdirSync(source);
  const taken = names.filter((name) => existsSync(join(dir, name)));
  if (taken.length > 0)
    throw new SuretyError(
      "config_exists",
      `${resolve(dir)} has ${taken.join(", ")} already. Name another folder with --dir.`,
    );
  cpSync(source, dir, { recursive: true, force: false });
  print(`Wrote ${names.join(", ")} in ${resolve(dir)}.`);

  if (!isInstalledFor(resolve(dir))) {
    mkdirSync(join(dir, "node_modules"), { recursive: true });
    symlinkSync(SURETY, join(dir, "node_modules/surety"), "junction");
    print("node_modules/surety is a link to this copy of Surety. npm removes it when it installs");
    print("another package, so install Surety's own file then too.");
  }
  print("The model is scripted until you set SURETY_MODEL and OPENAI_API_KEY. In that folder, try:");
  for (const step of ["node --test agent.test.mjs", ...FIRST_STEPS[starter]]) print(`  ${step}`);
}

function isInstalledFor(dir: string): boolean {
  return (
    existsSync(join(dir, "node_modules/surety")) || (dirname(dir) !== dir && isInstalledFor(dirname(dir)))
  );
}
