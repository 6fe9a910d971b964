import { type JetStreamManager, type MsgRequest, NatsError, nanos } from "nats";
import { nameOf, type PublicSubjects } from "#runtime";
import { decodeMessage } from "./message.ts";
import { STREAMS } from "./streams.ts";
import { PREFIX, subjectOf, token } from "./subjects.ts";

const NO_MESSAGE = 10037;
/** NATS says this of a message that was taken, or has expired, since it was read. */
const ALREADY_GONE = [10043, 10057];

const codeOf = (error: unknown) => (error instanceof NatsError && error.api_error?.err_code) || 0;

export function erasing(manager: JetStreamManager): Pick<PublicSubjects, "eraseRuns" | "eraseRejections"> {
  const { streams } = manager;

  /**
   * One message at a time, which overwrites it on disk. Purging a subject would leave its bytes there, and before
   * NATS 2.9.15 it makes the stream's consumers forget what they have yet to acknowledge.
   */
  async function erase(stream: string, subject: string, matches = (_body: Uint8Array) => true) {
    const { last_seq: last } = (await streams.info(stream)).state;
    for (let seq = 1; seq <= last; seq++) {
      const next = await streams
        .getMessage(stream, { seq, next_by_subj: subject } as MsgRequest)
        .catch((error: unknown) => (codeOf(error) === NO_MESSAGE ? undefined : Promise.reject(error)));
      if (!next) return;
      seq = next.seq;
      if (!matches(next.data)) continue;
      await streams.deleteMessage(stream, seq, true).catch(async (error: unknown) => {
        if (!ALREADY_GONE.includes(codeOf(error))) throw error;
        // The same code may stand for a failure of the disk.
        if (await streams.getMessage(stream, { seq }).catch(() => undefined)) throw error;
      });
    }
  }

  return {
    async eraseRuns(runs) {
      await Promise.all(
        runs.map(({ workspaceId, runId }) =>
          erase(STREAMS.events.name, `${PREFIX.events}${token(workspaceId)}.${token(runId)}.>`),
        ),
      );
      const { name, max_age: maxAge } = STREAMS.mailboxes;
      const recent = new Set(
        runs.filter(({ updatedAt }) => nanos(Date.now() - updatedAt) < maxAge).map(nameOf),
      );
      if (recent.size > 0) await erase(name, `${PREFIX.mailbox}*`, (body) => recent.has(runIn(body)));
    },

    eraseRejections: (workspaceId, matches) =>
      erase(STREAMS.rejected.name, subjectOf.rejected(workspaceId), (body) =>
        matches(Buffer.from(body).toString()),
      ),
  };
}

function runIn(body: Uint8Array): string {
  try {
    return nameOf(decodeMessage(body));
  } catch {
    return "";
  }
}
