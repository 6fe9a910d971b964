import type { Artifact } from "#contracts";
import { type Append, nameOf } from "#runtime";
import { endsOf, noticedEvents } from "../../store/appends.ts";
import { headColumns } from "../head-columns.ts";
import type { Pack } from "../pack.ts";

export type Entry = Awaited<ReturnType<typeof entryOf>>;

/** An append as rows. It is encoded before it joins a group, so that one that can't be encoded fails alone. */
export async function entryOf(append: Append, unpacked: Artifact[], pack: Pack) {
  const { workspaceId, runId } = append;
  const { first, last } = endsOf(append);
  /** Joins the rows of one run. Entries take their locks in its order. */
  const key = nameOf(append);
  const head = headColumns(append.head, last.at);
  const run = Object.assign(head, {
    key,
    workspaceId,
    runId,
    expectedSeq: first.seq - 1,
    seq: last.seq,
    createdAt: first.at,
    workerIds: head.workers.join(" "),
  });
  const events = append.events.map(({ seq, version, at, type, id, causedBy, data }) => {
    return { key, seq, version, at, type, id, causedBy, data: JSON.stringify(data) };
  });
  const artifacts = [];
  for (const artifact of unpacked)
    artifacts.push({ key, workspaceId, ...(await pack(workspaceId, artifact)) });
  let bytes = 0;
  for (const { data } of events) bytes += data.length;
  for (const { content } of artifacts) bytes += content.length;
  const notices = noticedEvents(append).map((notice) => ({ ...notice, key, workspaceId, runId }));
  return { key, run, events, artifacts, notices, bytes };
}
