import { setInterval as every } from "node:timers/promises";
import type { Client } from "#client";
import type { RunResult, Wait } from "#contracts";
import { type Line, note, paint, status } from "../terminal.ts";
import { Progress } from "./progress.ts";
import { Prompter } from "./prompter.ts";

type FollowSettings = { quiet: boolean; commandFor: (words: string) => string };

/** Waits that no event tells of. The others are plain from the progress. */
const SILENT_WAITS: Wait["for"][] = ["lock", "worker", "operator", "model", "start"];
const LOOK_EVERY_MS = 1000;
const DRAFT_CHARS = 200;

/** Follows a run to its end, which `interrupted` brings about by cancelling it. */
export async function followOrCancel(
  client: Client,
  runId: string,
  interrupted: Promise<void>,
  settings: FollowSettings,
): Promise<RunResult> {
  const following = followRun(client, runId, settings);
  if (await Promise.race([following, interrupted.then(() => true)])) {
    note(`Cancelling run ${runId}. Press Ctrl-C again to leave at once.`);
    await client.cancel(runId, { reason: "Interrupted at the terminal." });
    await following;
  }
  return client.wait(runId);
}

/** Shows a run and its children as they go, and returns at the run's end. */
async function followRun(client: Client, rootRunId: string, settings: FollowSettings): Promise<void> {
  const prompter = new Prompter(client, settings.commandFor);
  const ended = new AbortController();

  async function follow(runId: string, margin: Line): Promise<void> {
    const progress = new Progress();
    const children: Promise<void>[] = [];
    let draft = "";
    for await (const message of client.follow(runId, { signal: ended.signal })) {
      if (message.type === "model.delta") {
        draft = ((message.data.reset ? "" : draft) + message.data.text).slice(-DRAFT_CHARS);
      } else {
        draft = message.type === "model.requested" ? "… " : "";
        if (!settings.quiet) prompter.tell(progress.linesFor(message).map((line) => [...margin, ...line]));
        prompter.notice(message);
      }
      if (draft && !settings.quiet && !prompter.isAsking) status(draft);
      if (message.type === "child.started") {
        const child = follow(message.data.runId, [...margin, paint("dim", `  ${message.data.agent.id}: `)]);
        // A gateway that is lost to the child is lost to the root too, which reports it.
        children.push(child.catch(() => {}));
      }
    }
    await Promise.all(children);
  }

  async function tellWaits(): Promise<void> {
    const { commandFor } = settings;
    // The run ahead may be one that a killed command left behind, which nobody is watching.
    const remedy = `\`${commandFor("runs")}\` shows the runs ahead, and \`${commandFor("cancel RUN")}\` ends one.`;
    const reasonOf = (wait: Wait) =>
      wait.for === "lock" ? `${wait.description} ${remedy}` : wait.description;
    let seen: string[] = [];
    let told: string[] = [];
    for await (const _ of every(LOOK_EVERY_MS, undefined, { signal: ended.signal })) {
      const view = await client.get(rootRunId, { signal: ended.signal }).catch(() => undefined);
      const waits = (view?.waiting ?? []).filter((wait) => SILENT_WAITS.includes(wait.for));
      const reasons = [...new Set(waits.map(reasonOf))];
      // Every run waits an instant for its lock. Only a wait that lasts is worth a line.
      const lasting = reasons.filter((reason) => seen.includes(reason));
      const news = lasting.filter((reason) => !told.includes(reason));
      prompter.tell(news.map((reason) => [paint("yellow", `Waiting: ${reason}`)]));
      [seen, told] = [reasons, lasting];
    }
  }

  const telling = Promise.allSettled([tellWaits()]);
  try {
    await follow(rootRunId, []);
  } finally {
    ended.abort();
    await Promise.all([telling, prompter.close()]);
  }
}
