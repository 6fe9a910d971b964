import { textOf } from "#contracts";
import { Steady } from "../../ui/steady.tsx";
import type { LiveRun } from "../live.ts";
import { Children } from "../overview/children.tsx";
import { Contract } from "../overview/contract.tsx";
import { Result } from "../overview/result.tsx";
import { Entries } from "./entries.tsx";
import { Progress } from "./progress.tsx";
import { Reply } from "./reply.tsx";
import { EarlierTurns, NextTurn } from "./turns.tsx";

/** The run as a conversation. It only grows at its end, and is where a person answers what the run asks. */
export function Transcript({ history, drafts }: LiveRun) {
  const run = history.latest;
  const { result } = run;
  const moment = { history, run, isLatest: true };
  const said = history.all("model.responded").at(-1)?.data.text;
  return (
    <>
      <Steady class="narrow transcript" follows>
        <EarlierTurns run={run} />
        <Entries history={history} />
        {result ? (
          <>
            <Result history={history} result={result} withAnswer={textOf(result.finalOutput) !== said} />
            <Contract {...moment} />
          </>
        ) : (
          <Progress run={run} drafts={drafts} />
        )}
        <Children {...moment} />
        <NextTurn run={run} />
      </Steady>
      <Reply run={run} />
    </>
  );
}
