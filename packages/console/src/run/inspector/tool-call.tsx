import type { RunEvent } from "#contracts";
import { findingOf } from "../../asks/ask.ts";
import { lastOf } from "../../history.ts";
import { hrefOf } from "../../shell/route.ts";
import { duration, legible } from "../../ui/format.ts";
import { Badge, Facts } from "../../ui/parts.tsx";
import { Arguments, Code, Prose } from "../../ui/text.tsx";
import { EvidenceList, Files } from "../artifact.tsx";
import { stateOfResult, taskName } from "../describe.ts";

export function ToolCall({
  requested,
  thread,
}: {
  requested: RunEvent<"tool.requested">;
  thread: RunEvent[];
}) {
  const { callId, tool, taskId, origin, clauseId } = requested.data;
  const [started, finished] = [lastOf(thread, "tool.started"), lastOf(thread, "tool.finished")];
  const decided = lastOf(thread, "approval.decided")?.data;
  const resolved = lastOf(thread, "effect.resolved")?.data;
  const result = finished?.data;
  return (
    <>
      <Facts
        of={{
          Call: <code>{legible(`${tool} (${callId})`)}</code>,
          For: clauseId ? `clause ${clauseId}` : `${taskName(taskId)}, asked by the ${origin}`,
          Approval:
            decided &&
            legible(
              [decided.decision, decided.decidedBy, decided.by, decided.reason].filter(Boolean).join(" · "),
            ),
          Effect: [started?.data.effect, result?.verification].filter(Boolean).join(", "),
          Stubbed: result?.stubbed && "No tool ran",
          Recorded: result?.recorded && (
            <a href={hrefOf(`runs/${result.recorded.runId}`, { at: result.recorded.seq })}>
              No tool ran. See the original call
            </a>
          ),
          Key: started?.data.idempotencyKey && <code>{started.data.idempotencyKey}</code>,
          Took: started && finished && duration(finished.at - started.at),
        }}
      />
      <h3>Arguments</h3>
      <Arguments value={started?.data.arguments ?? requested.data.arguments} />
      {result && (
        <>
          <h3 class="row">
            Result <Badge of={stateOfResult(result)} />
          </h3>
          {result.verdict && <Prose text={result.verdict.detail} />}
          {result.observation && <Code text={result.observation} />}
          <div>
            <Files of={result.output ? [{ name: "The whole output", ...result.output }] : []} />
            <EvidenceList of={result.evidence} />
          </div>
        </>
      )}
      {resolved && (
        <>
          <h3>Found later</h3>
          <Prose text={findingOf(resolved)} />
        </>
      )}
    </>
  );
}
