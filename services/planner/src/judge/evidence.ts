import { brief } from "#base";
import { type Evidence, estimateTokens, INSPECT, RUNTIME_TOOLS, type ToolResult } from "#contracts";
import { readForeignText } from "#runtime";
import { isOwnWork } from "#state";
import type { Job } from "../job.ts";
import { isText } from "../text/media-types.ts";
import { paragraphs, quote } from "../text/quote.ts";
import { clipToTokens } from "../text/tokens.ts";

/** What these return is an agent's own words, which are claims. Only their evidence counts. */
const HEARSAY: string[] = [RUNTIME_TOOLS.updatePlan, RUNTIME_TOOLS.delegate, RUNTIME_TOOLS.handoff];
const NO_FINDING: string[] = [RUNTIME_TOOLS.remember, RUNTIME_TOOLS.loadSkill, RUNTIME_TOOLS.readOutput];
const LEAST_EXHIBIT_TOKENS = 100;

type Exhibit = { label: string; result: ToolResult; isHearsay?: boolean };

/** What a judge may go by, within `room` tokens: the round's findings, then the calls' results, newest first. */
export async function describeEvidence(job: Job, room: number): Promise<string> {
  const exhibits = [...findingsOf(job), ...(await callsOf(job)).reverse()];
  const entries: string[] = [];
  let left = room;
  let unseen = exhibits.length;
  for (const exhibit of exhibits) {
    if (left < LEAST_EXHIBIT_TOKENS * 2) break;
    const text = await textOf(job, exhibit);
    const entry = text && quote(exhibit.label, clipToTokens(text, unseen === 1 ? left * 0.9 : left / 2));
    entries.push(entry);
    left -= estimateTokens(entry);
    unseen -= 1;
  }
  return (
    paragraphs(...entries, unseen > 0 && `${unseen} earlier calls did not fit.`) || "There is no evidence."
  );
}

function findingsOf({ task }: Job): Exhibit[] {
  return (task.round?.findings ?? []).map(({ tool, clauseId, result }) => ({
    label:
      tool === INSPECT
        ? "What changed in the folder, as the runtime found it:"
        : `The runtime's check "${clauseId}":`,
    result,
  }));
}

async function callsOf({ runtime, run, task }: Job): Promise<Exhibit[]> {
  const events = await runtime.runs.history(run, 1);
  const start = events.findLastIndex(({ type, data }) => type === "task.started" && data.taskId === task.id);
  const asked = new Map<string, { tool: string; arguments: unknown }>();
  const exhibits: Exhibit[] = [];
  for (const { type, data } of events.slice(start)) {
    if (type === "tool.requested" && isOwnWork(data)) {
      if ((!task.spec || data.taskId === task.id) && !NO_FINDING.includes(data.tool))
        asked.set(data.callId, data);
    }
    const call = type === "tool.finished" && asked.get(data.callId);
    if (!call) continue;
    const isHearsay = HEARSAY.includes(call.tool);
    const what = isHearsay ? call.tool : brief(`${call.tool} ${JSON.stringify(call.arguments)}`, 500);
    exhibits.push({
      label: `Call ${data.callId}, ${what}, ended as "${data.status}":`,
      result: data,
      isHearsay,
    });
  }
  return exhibits;
}

/** The stored evidence where there is some, since an observation may be cut or changed by middleware. */
async function textOf({ runtime, run }: Job, { result, isHearsay }: Exhibit): Promise<string> {
  // A judge's reasons go back to the agent, which must learn nothing of held-out tests.
  const readable = (result.evidence ?? []).filter(
    ({ uri, artifact }) => isText(artifact) && !uri.startsWith("held-out:"),
  );
  const distinct = new Map<string, Evidence>(readable.map((item) => [item.artifact.sha256, item]));
  if (distinct.size === 0) return isHearsay ? "" : result.observation;
  const texts = [...distinct.values()].map(
    async ({ uri, artifact }) =>
      `${uri}\n${await readForeignText(runtime.store.artifacts, run.workspaceId, artifact)}`,
  );
  return paragraphs(...(await Promise.all(texts)));
}
