import { describeTests, describeUnchanged, LAYER_NAMES, type Proof, type RunResult } from "#contracts";
import type { History } from "../../history.ts";
import { legible } from "../../ui/format.ts";
import { Badge, Section } from "../../ui/parts.tsx";
import { Blocks, Files } from "../artifact.tsx";
import { WhyItStopped } from "./stop.tsx";

const ASSURANCE = {
  checked: "Every clause passed a deterministic check or a person.",
  judged: "Every clause passed. A model judged some of them.",
  stubbed: "Its clauses passed with stubs in place of tools, which proves nothing about the real ones.",
  none: "The run kept Surety's own rules, but nothing checked the work itself.",
};

type Props = { history: History; result: RunResult; withAnswer: boolean };

export function Result({ history, result, withAnswer }: Props) {
  const { outcome, assurance, finalOutput, deliverables, patch, proof, unchanged } = result;
  // In place of an answer, such a run gives its reason, which a resolution outdates.
  const isReason = result.stopReason === "unknown_effect";
  return (
    <Section title="Result">
      {outcome === "completed" ? (
        <p
          class={`notice ${assurance === "none" || assurance === "stubbed" || unchanged ? "plain" : "good"}`}
        >
          {unchanged ? `The run completed, but ${describeUnchanged(unchanged)}.` : ASSURANCE[assurance]}
        </p>
      ) : (
        <WhyItStopped history={history} result={result} />
      )}
      {proof && <Layers {...proof} />}
      <Blocks of={finalOutput.filter(({ type }) => type !== "text" || (withAnswer && !isReason))} />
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
