import { useEffect, useState } from "preact/hooks";
import type { ModelDelta } from "#contracts";
import { History } from "../history.ts";
import { useSession } from "../shell/session.ts";
import { useCell } from "../ui/cell.ts";
import { asSuretyError, changes, type Load, visible } from "../ui/load.ts";

const AFTER_END_MS = 3000;

/** For each task, the text so far of its last model request. */
export type Drafts = Map<string, ModelDelta>;

export type LiveRun = { history: History; drafts: Drafts };

function write(drafts: Drafts, delta: ModelDelta): void {
  const draft = drafts.get(delta.taskId);
  const before = draft?.request === delta.request && !delta.reset ? draft.text : "";
  drafts.set(delta.taskId, { ...delta, text: before + delta.text });
}

/** Reads a run's log and follows it. However fast events come, the page is drawn once a frame. */
export function useLiveRun(runId: string): Load<LiveRun> {
  const { client } = useSession();
  const [live] = useState<LiveRun>(() => ({ history: new History(), drafts: new Map() }));
  const [shown, show] = useState<Omit<Load<LiveRun>, "retry">>({});
  const [tries, setTries] = useState(0);
  const { history, drafts } = live;
  const [isVisible, changeCount] = [useCell(visible), useCell(changes)];
  const run = shown.value?.history.latest;
  // No stream outlasts a run, but its effects can still be resolved afterwards, or contradicted.
  const mayChange = run?.result && run.unknown.length + (run.onWord?.length ?? 0) > 0;
  const changesAfterEnd = run?.result ? changeCount : 0;

  useEffect(() => {
    const timer = mayChange && isVisible ? setTimeout(() => setTries(tries + 1), AFTER_END_MS) : undefined;
    return () => clearTimeout(timer);
  }, [mayChange, isVisible, shown]);

  useEffect(() => {
    const controller = new AbortController();
    const { signal } = controller;
    let frame = 0;
    async function read() {
      await history.catchUp(client, runId, signal);
      show({ value: live });
      if (history.latest.result || !isVisible) return;
      for await (const message of client.follow(runId, { after: history.events.length, signal })) {
        if (message.type === "model.delta") write(drafts, message.data);
        else history.add(message);
        frame ||= requestAnimationFrame(() => {
          frame = 0;
          show({ value: live });
        });
      }
    }
    read().catch((error: unknown) => {
      if (signal.aborted) return;
      cancelAnimationFrame(frame);
      show({ value: history.events.length > 0 ? live : undefined, error: asSuretyError(error) });
    });
    return () => {
      controller.abort();
      cancelAnimationFrame(frame);
      // Text that is written meanwhile never comes, and a draft with a hole in it would mislead.
      drafts.clear();
    };
  }, [isVisible, tries, changesAfterEnd]);

  return { ...shown, retry: () => setTries(tries + 1) };
}
