import { z } from "zod";
import { brief } from "#base";
import type { Clause } from "#contracts";
import type { Decision } from "#runtime";
import { describeBlocks, describeCheck, extendContract } from "#state";
import type { Job } from "../job.ts";
import { askForJson } from "../model/ask.ts";
import { inputRoom } from "../model/choice.ts";
import { bullets, paragraphs, quote } from "../text/quote.ts";
import { clipToTokens } from "../text/tokens.ts";

const MAX_CLAUSES = 10;

const DRAFT =
  "Before an agent works on a request, you write down what must be true when it is done. Give up to five short " +
  "statements that the request clearly calls for and the existing ones don't cover. A reviewer will decide each from " +
  "the changed files and the results of the agent's tool calls. Set aboutAnswer only where a statement is about the " +
  "text of the agent's final answer. Do not do the work.";

const Draft = z.strictObject({
  clauses: z.array(z.strictObject({ statement: z.string(), aboutAnswer: z.boolean() })),
});

/** A model adds statements to be judged. It writes no command, so drafting gives it no new powers. */
export function draftContract(job: Job): Promise<Decision> {
  const { run, agent } = job;
  const text = paragraphs(
    quote("The request:", clipToTokens(describeBlocks(run.input.request), inputRoom(agent.model) / 2)),
    bullets(
      "Required already:",
      run.contract.clauses.map(({ check }) => brief(describeCheck(check), 200)),
    ),
  );
  return askForJson(
    job,
    { purpose: "draft", system: DRAFT, text, output: Draft },
    ({ clauses }, { contract }) => {
      const acceptance = clauses
        .filter(({ statement }) => statement.trim())
        .slice(0, MAX_CLAUSES)
        .map(
          ({ statement, aboutAnswer }, index): Clause => ({
            id: `draft-${index + 1}`,
            check: { kind: "judge", statement: brief(statement, 1_000), seesAnswer: aboutAnswer },
          }),
        );
      return [extendContract(contract.clauses, "model", { acceptance })];
    },
  );
}
