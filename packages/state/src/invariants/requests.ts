import { findTask } from "../tasks.ts";
import type { Rule } from "./rule.ts";

/** Hashes, one range and a count for each section stay far below this, however long the run. */
const MAX_MANIFEST_CHARS = 8_000;

export const requestsHaveManifests: Rule = () =>
  function* ({ type, data, seq }, run) {
    if (type !== "model.requested") return;
    const { request, taskId, manifest } = data;
    const { from = 1, to = 0 } = manifest.history ?? {};
    if (from < 1 || to >= seq)
      yield `Request ${request} refers to events ${from} to ${to}, which don't precede it.`;
    if (JSON.stringify(manifest).length > MAX_MANIFEST_CHARS)
      yield `The manifest of request ${request} holds content instead of references.`;
    if (request !== run.counts.requests + 1)
      yield `Request ${request} follows request ${run.counts.requests}.`;
    const open = findTask(run, taskId)?.request;
    if (open) yield `Task ${taskId} makes request ${request} while request ${open.request} is open.`;
  };

/** The schema requires `raw`. This checks that the reply belongs to the request that is open. */
export const repliesAnswerRequests: Rule = () =>
  function* ({ type, data }, run) {
    if (type === "model.responded" || type === "model.failed") {
      if (findTask(run, data.taskId)?.request?.request !== data.request)
        yield `Request ${data.request} gets a reply, but it is not open.`;
    }
    if (type === "task.finished" && findTask(run, data.taskId)?.request)
      yield `Task ${data.taskId} ends with a request open.`;
  };
