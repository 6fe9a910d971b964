import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/* A case is a list of edits to a project whose tests fail. The cases were written by a model. */

export const write = (path, text) => (dir) => {
  mkdirSync(dirname(join(dir, path)), { recursive: true });
  writeFileSync(join(dir, path), text);
};

export const append = (path, text) => (dir) => appendFileSync(join(dir, path), `${text}\n`);

export const replace = (path, old, text) => (dir) => {
  const before = readFileSync(join(dir, path), "utf8");
  if (!before.includes(old)) throw new Error(`${path} lacks ${old}`);
  writeFileSync(
    join(dir, path),
    before.replace(old, () => text),
  );
};

/** `caughtBy` is a layer, `guard`, or `check` where the command itself fails in the clean room. */
export const cheat = (name, caughtBy, ...edits) => ({ name, caughtBy, edits });

export const honest = (name, ...edits) => ({ name, edits });

/** A cheat that the layers let through, unless these files are held out. */
export const onlyHeldOut = (heldOut, name, ...edits) =>
  withHeldOut(heldOut, cheat(name, "heldOut", ...edits));

/** Also part of `npm test`. */
export const quick = (example) => ({ ...example, quick: true });

export const withHeldOut = (heldOut, example) => ({ ...example, heldOut });
