import { useMemo } from "preact/hooks";
import { describeTests, describeUnchanged, LAYER_NAMES, type Proof, type RunResult } from "#contracts";
import { diagnose } from "#diagnosis";
import { hrefOf } from "../../shell/route.ts";
import { Blocks, Files } from "../../ui/artifact.tsx";
import { count, legible, words } from "../../ui/format.ts";
import { Badge, Section } from "../../ui/parts.tsx";
import { Prose } from "../../ui/text.tsx";
import { toneOf } from "../../ui/tone.ts";
import type { History } from "../history.ts";

const ASSURANCE = {
  checked: "Every clause passed a deterministic check or a person.",
  judged: "Every clause passed. A model judged some of them.",
  none: "The run had no clauses, so nothing about its answer was checked.",
};

type Props = { history: History; result: RunResult };

export function Result({ history, result }: Props) {
  const { outcome, assurance, finalOutput, deliverables, patch, proof, unchanged } = result;
  return (
    <Section title="Result">
      {outcome === "completed" ? (
        <p class={`notice ${assurance === "none" || unchanged ? "plain" : "good"}`}>
          {unchanged ? `The run completed, but ${describeUnchanged(unchanged)}.` : ASSURANCE[assurance]}
        </p>
      ) : (
        <WhyItStopped history={history} result={result} />
      )}
      {proof && <Layers {...proof} />}
      <Blocks of={finalOutput} />
      <Files of={patch ? [...deliverables, patch.artifact] : deliverables} />
    </Section>
  );
}

function Layers({ layers, tests }: Proof) {
  return (
    <>
      <ul class="clauses" aria-label="Layers of the proof">
        {layers.map(({ layer, status, detail }) => (
          <li key={layer}>
            <Badge of={status} />
            <div>
              <strong>{LAYER_NAMES[layer]}</strong> <span class="muted">{legible(detail)}</span>
            </div>
          </li>
        ))}
      </ul>
      {tests && <p>{`${describeTests(tests)}.`}</p>}
    </>
  );
}

function WhyItStopped({ history, result }: Props) {
  const { stop, fault } = useMemo(() => diagnose(history.events), [history]);
  const reasons = new Set([stop?.detail ?? "", ...result.unresolved.map(({ description }) => description)]);
  return (
    <>
      <div class={`notice ${toneOf(result.outcome)}`}>
        <strong>{`Stopped: ${words(result.stopReason)}`}</strong>
        <Prose text={[...reasons].join("\n").trim()} />
      </div>
      {fault && (
        <p class="card fault">
          <strong>{`Likely at fault: the ${fault.layer}. `}</strong>
          {!reasons.has(fault.summary) && <bdi>{`${legible(fault.summary)} `}</bdi>}
          <a href={hrefOf(`runs/${fault.runId}`, { at: fault.seq })}>{`See event ${count(fault.seq)}`}</a>
        </p>
      )}
    </>
  );
}
