import { waitsOf } from "#state";
import type { Moment } from "../../history.ts";
import { hrefOf } from "../../shell/route.ts";
import { count, legible } from "../../ui/format.ts";
import { Section } from "../../ui/parts.tsx";
import { Blocks, Files } from "../artifact.tsx";
import { stateOf } from "../heading.tsx";
import type { Drafts } from "../live.ts";
import { Children } from "./children.tsx";
import { Contract } from "./contract.tsx";
import { Output } from "./output.tsx";
import { Plan } from "./plan.tsx";
import { Result } from "./result.tsx";

export function Overview({ drafts, ...moment }: Moment & { drafts: Drafts }) {
  const { history, run, isLatest } = moment;
  const waits = waitsOf(run).filter((wait) => wait.for !== "child");
  const needsPerson =
    run.unknown.length > 0 || waits.some((wait) => ["approval", "input"].includes(wait.for));
  return (
    <div class="overview" tabIndex={0}>
      {!isLatest && (
        <p class="notice busy" role="note">
          {`This is the past. After event ${count(run.seq)} the run was ${stateOf(run)}. Now it is ${stateOf(history.latest)}.`}
        </p>
      )}
      {[...new Set(waits.map(({ description }) => description))].map((description) => (
        <p key={description} class="notice warn">
          {legible(description)}
        </p>
      ))}
      {isLatest && needsPerson && <a href={hrefOf(`runs/${run.runId}`)}>Answer it in the transcript</a>}
      {run.result ? (
        <Result history={history} result={run.result} withAnswer />
      ) : (
        <Output {...moment} drafts={drafts} />
      )}
      <Plan {...moment} />
      <Contract {...moment} />
      <Children {...moment} />
      <Section title="Request">
        <Blocks of={run.input.request} />
        <Files of={run.input.attachments ?? []} />
      </Section>
    </div>
  );
}
