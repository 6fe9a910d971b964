import { useState } from "preact/hooks";
import type { ContextManifest, RunEvent, TokenUsage } from "#contracts";
import { lastOf } from "../../history.ts";
import { count, dollars, duration, legible, words } from "../../ui/format.ts";
import { useSettled } from "../../ui/load.ts";
import { Facts, Switch } from "../../ui/parts.tsx";
import { Loading } from "../../ui/states.tsx";
import { Prose } from "../../ui/text.tsx";
import { ArtifactView } from "../artifact.tsx";
import { taskName } from "../describe.ts";
import { Request } from "./request.tsx";

const VIEWS = ["messages", "manifest", "bytes", "raw reply"] as const;

function tokensOf({ inputTokens, cachedTokens, outputTokens }: TokenUsage): string {
  const cached = cachedTokens ? ` (${count(cachedTokens)} cached)` : "";
  return `${count(inputTokens)} in${cached}, ${count(outputTokens)} out`;
}

export function ModelCall({
  requested,
  thread,
}: {
  requested: RunEvent<"model.requested">;
  thread: RunEvent[];
}) {
  const { request, purpose, taskId, model, provider, manifest } = requested.data;
  const [reply, failure] = [lastOf(thread, "model.responded")?.data, lastOf(thread, "model.failed")?.data];
  const { usage, latencyMs, raw } = reply ?? failure ?? {};
  const [view, setView] = useState<(typeof VIEWS)[number]>("messages");
  const isMoving = useSettled(request) !== request;
  return (
    <>
      <Facts
        of={{
          "Model call": `#${request}, a ${purpose} of ${taskName(taskId)}`,
          Model: legible(`${model} at ${provider}`),
          Tokens: usage && tokensOf(usage),
          Cost: usage?.costUsd === undefined ? undefined : dollars(usage.costUsd),
          Took: latencyMs === undefined ? undefined : duration(latencyMs),
          Ended: words(reply?.finish ?? failure?.error.code ?? "not yet"),
          Error: failure && <Prose text={failure.error.message} />,
        }}
      />
      <Switch label="Part of the model call" choices={VIEWS} chosen={view} onChoose={setView} />
      {view === "manifest" && <Manifest {...manifest} />}
      {view !== "manifest" && isMoving && <Loading />}
      {(view === "messages" || view === "bytes") && !isMoving && (
        <Request runId={requested.runId} request={request} as={view} />
      )}
      {view === "raw reply" &&
        !isMoving &&
        (raw ? <ArtifactView artifact={raw} /> : <p class="muted">No reply has come.</p>)}
    </>
  );
}

function Manifest({ included, omitted = {}, history, rewritten, original, bodySha256 }: ContextManifest) {
  const most = Math.max(1, ...Object.values(included));
  return (
    <>
      <dl aria-label="Estimated tokens, by section">
        {Object.entries(included).map(([section, tokens]) => (
          <div key={section} class="meter busy">
            <dt>{section}</dt>
            <dd>
              <span class="track">
                <i style={{ width: `${(tokens / most) * 100}%` }} />
              </span>
              <span class="number">{`~${count(tokens)} tokens`}</span>
            </dd>
          </div>
        ))}
      </dl>
      <Facts
        of={{
          History: history && `events ${count(history.from)} to ${count(history.to)}`,
          Middleware: (rewritten ?? original) && "changed this request",
          "Left out": Object.entries(omitted)
            .map(([section, why]) => legible(`${section}: ${why}`))
            .join("; "),
          "Body hash": <code title={bodySha256}>{bodySha256.slice(0, 24)}</code>,
        }}
      />
    </>
  );
}
