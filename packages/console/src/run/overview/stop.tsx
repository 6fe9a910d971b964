import type { RunResult } from "#contracts";
import { diagnose, treeOf, unresolvedNow } from "#diagnosis";
import type { History } from "../../history.ts";
import { hrefOf } from "../../shell/route.ts";
import { useSession } from "../../shell/session.ts";
import { count, legible, words } from "../../ui/format.ts";
import { useLoad } from "../../ui/load.ts";
import { Loaded } from "../../ui/states.tsx";
import { Prose } from "../../ui/text.tsx";
import { toneOf } from "../../ui/tone.ts";
import { ForkOriginal } from "../fork.tsx";

/** The diagnosis of `surety show`, which follows a fault into the child that had it. */
export function WhyItStopped({ history, result }: { history: History; result: RunResult }) {
  const { client } = useSession();
  const { runId, input } = history.latest;
  const events = async (id: string) => (id === runId ? history.events : client.events(id));
  const tree = useLoad(() => treeOf({ events }, runId), [history]);
  return (
    <Loaded from={tree}>
      {([, ...children]) => {
        const { stop, fault } = diagnose(history.events, children);
        const items = unresolvedNow(result, [history.events, ...children]);
        const reasons = new Set([stop?.detail ?? "", ...items.map(({ description }) => description)]);
        return (
          <>
            <div class={`notice ${toneOf(result.outcome)}`}>
              <strong>{`Stopped: ${words(result.stopReason)}`}</strong>
              <Prose text={[...reasons].join("\n").trim()} />
              {result.stopReason === "no_recorded_answer" && input.fork && <ForkOriginal {...input.fork} />}
            </div>
            {fault && !items.some(({ since }) => since) && (
              <p class="card fault">
                <strong>{`Likely at fault: the ${fault.layer}. `}</strong>
                {!reasons.has(fault.summary) && <bdi>{`${legible(fault.summary)} `}</bdi>}
                <a href={hrefOf(`runs/${fault.runId}`, { at: fault.seq })}>
                  {`See event ${count(fault.seq)}${fault.runId === runId ? "" : " of the child"}`}
                </a>
              </p>
            )}
          </>
        );
      }}
    </Loaded>
  );
}
