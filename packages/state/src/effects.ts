import type { EventData } from "#contracts";
import type { RunState, UnknownEffect } from "./run.ts";

type Resolved = EventData<"effect.resolved">;

/** The effect, if it is unknown or only a person's word has settled it. A late result may still come. */
export function effectInDoubt(
  run: RunState,
  is: (effect: UnknownEffect) => boolean,
): UnknownEffect | undefined {
  return run.unknown.find(is) ?? run.onWord?.find(is);
}

/** For the `contradicts` of a late result. Only a person ends a contradiction, so a further late one renews it. */
export function contradiction(run: RunState, callId: string, isDone: boolean): true | undefined {
  const isOpen = run.unknown.some((effect) => effect.callId === callId && effect.isContradicted);
  const differs = run.onWord?.some((effect) => effect.callId === callId && effect.isDone !== isDone);
  return isOpen || differs || undefined;
}

/** A late result that contradicts a person makes the effect unknown again, until a person has seen both. */
export function effectsAfter(run: RunState, resolution: Resolved): RunState {
  const { callId, outcome, attempt, signalId, contradicts } = resolution;
  const effect = effectInDoubt(run, (each) => each.callId === callId);
  if (!effect) return run;
  const unknown = run.unknown.filter((each) => each.callId !== callId);
  const onWord = (run.onWord ?? []).filter((each) => each.callId !== callId);
  if (contradicts) unknown.push({ ...effect, isContradicted: true });
  else if (attempt === undefined && signalId === undefined)
    onWord.push({ ...effect, isDone: outcome === "done" });
  return { ...run, unknown, onWord };
}
