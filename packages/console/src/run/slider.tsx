import { useMemo } from "preact/hooks";
import type { Moment } from "../history.ts";
import { describe } from "./describe.ts";
import { useRows } from "./rows.ts";

const WIDTH = 1000;

/** Moves the page through the run. Marks above the track show where something failed or waited. */
export function Slider({ history, run, onMove }: Moment & { onMove: (seq: number) => void }) {
  const last = history.events.length;
  const placeOf = (seq: number) => Math.round(((seq - 1) / Math.max(1, last - 1)) * WIDTH);
  const trouble = useRows(history, "trouble", "");
  const marks = useMemo(() => {
    const byPlace = new Map(trouble.map((event) => [placeOf(event.seq), event]));
    return [...byPlace].map(([x, event]) => (
      <path key={x} class={describe(event, history).tone} d={`M${x},2v6`} />
    ));
  }, [last]);
  return (
    <div class="slider">
      <svg viewBox={`0 0 ${WIDTH} 24`} preserveAspectRatio="none" aria-hidden="true">
        <path class="rail" d={`M0,12H${WIDTH}`} />
        <path class="gone" d={`M0,12H${placeOf(run.seq)}`} />
        {marks}
      </svg>
      <input
        type="range"
        aria-label="Position in the run"
        aria-valuetext={`Event ${run.seq} of ${last}, ${history.eventAt(run.seq).type}`}
        min={1}
        max={last}
        value={run.seq}
        onInput={(event) => onMove(event.currentTarget.valueAsNumber)}
      />
    </div>
  );
}
