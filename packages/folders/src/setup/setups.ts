import { hash } from "node:crypto";
import { mkdir, readFile, realpath, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { brief, clip, matcher, SuretyError } from "#base";
import { isToolOutput, type Repository, type Tool, type ToolContext } from "#contracts";
import { unless } from "../error-codes.ts";
import { git } from "../git.ts";
import { clear, statIn } from "../room/tree.ts";
import { type RawPath, readable } from "../snapshot/paths.ts";
import { buildOnce, type RunFiles } from "../volume.ts";
import { CopyCache } from "./cache.ts";
import { mentionsOf, moveOutputs, type Outputs, outputsOf, relocate } from "./outputs.ts";

export const SETUP_TIMEOUT_MS = 30 * 60_000;

/** Gives the shell that runs a repository's `setup`, with the network. */
export type SetupShell = (settings: Pick<Repository, "env" | "secrets">) => Tool;

/** A new checkout of the repository `name`. */
type Fresh = { name: string; repository: Repository; commit: string; files: RunFiles; context: ToolContext };
/** `mentions` are the outputs that name `madeIn`. */
type Kept = Outputs & { madeIn: string; mentions: RawPath[] };

/** Runs repositories' `setup`, or lays what it did for the same inputs over a checkout. */
export class Setups {
  readonly cache: CopyCache;
  readonly #shellFor: SetupShell;

  constructor(folder: string, shellFor: SetupShell) {
    this.cache = new CopyCache(folder);
    this.#shellFor = shellFor;
  }

  async apply(fresh: Fresh): Promise<void> {
    const { repository, files, context } = fresh;
    if (!repository.setup) return;
    if (repository.cache === false) return this.#run(fresh);
    const key = await keyOf(fresh);
    const kept = await this.#load(key);
    // Another commit may have a file of its own where the setup put one.
    if (kept?.added.some((path) => statIn(files.checkout, path))) return this.#run(fresh);
    if (kept) return this.#layOver(key, kept, fresh);

    const outputs = await outputsOf(files.checkout, () => this.#run(fresh), context.signal);
    const isInput = matcher(repository.inputs ?? ["**"]);
    // What it did to any other file would undo a later commit's change there.
    if (![...outputs.changed, ...outputs.removed].every((path) => isInput(readable(path)))) return;
    await this.#keep(key, outputs, fresh);
    return this.apply(fresh);
  }

  async #run({ name, repository, files, context }: Fresh): Promise<void> {
    const shell = this.#shellFor(repository);
    const args = shell.input.parse({ command: repository.setup, timeoutMs: SETUP_TIMEOUT_MS });
    const output = await shell.run(args, { ...context, dir: files.checkout });
    if (!isToolOutput(output) || output.facts?.exitCode === 0) return;
    throw new SuretyError(
      "setup_failed",
      `The setup of the repository "${name}" failed. Fix its command in the config: ${brief(clip(output.text, 1000), 1000)}`,
    );
  }

  async #load(key: string): Promise<Kept | undefined> {
    const json = await readFile(join(this.cache.pathOf(key), "outputs.json"), "utf8").catch(unless("ENOENT"));
    return json && JSON.parse(json);
  }

  /** Takes the outputs out of the checkout, unless another run has kept its own meanwhile. */
  async #keep(key: string, outputs: Outputs, { files, context }: Fresh): Promise<void> {
    const madeIn = await realpath(files.checkout);
    await buildOnce(this.cache.pathOf(key), async (draft) => {
      const content = join(draft, "files");
      await mkdir(content);
      moveOutputs(outputs, files.checkout, content);
      const kept: Kept = { ...outputs, madeIn, mentions: await mentionsOf(madeIn, content, context.signal) };
      await writeFile(join(draft, "outputs.json"), JSON.stringify(kept));
    });
    for (const path of outputs.added) clear(files.checkout, path);
  }

  async #layOver(key: string, kept: Kept, { files, context }: Fresh): Promise<void> {
    await this.cache.take(key, files.setup, context.signal);
    relocate(files.setup, kept.mentions, kept.madeIn, await realpath(files.checkout));
    for (const path of kept.removed) if (statIn(files.checkout, path)) clear(files.checkout, path);
    moveOutputs(kept, files.setup, files.checkout);
  }
}

/** Each workspace has its own secrets, and so its own outputs. */
async function keyOf(fresh: Fresh): Promise<string> {
  const { repository, commit, context } = fresh;
  const inputs = repository.inputs ? await inputsOf(fresh, repository.inputs) : commit;
  return hash("sha256", JSON.stringify([context.workspaceId, repository, inputs]));
}

/** The commit's entries for these globs, each with the id of its content. */
async function inputsOf({ name, commit, files, context: { signal } }: Fresh, globs: string[]) {
  const { output } = await git(["--git-dir", files.objects, "ls-tree", "-r", "-z", commit], { signal });
  const isInput = matcher(globs);
  const entries = output.toString().split("\0").slice(0, -1);
  const inputs = entries.filter((entry) => isInput(entry.slice(entry.indexOf("\t") + 1)));
  if (inputs.length > 0) return inputs;
  throw new SuretyError(
    "setup_failed",
    `No file of the repository "${name}" fits its inputs (${globs.join(", ")}). Fix them in the config.`,
  );
}
