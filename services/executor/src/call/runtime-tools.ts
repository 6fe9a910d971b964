import { z } from "zod";
import { SuretyError, wholeCharacters } from "#base";
import {
  type Agent,
  attachmentsOf,
  CONFIRM,
  defineTool,
  LOAD_SKILL,
  READ_OUTPUT,
  REMEMBER,
  type Tool,
  toolOutput,
} from "#contracts";
import { readForeignText } from "#runtime";
import type { RunState } from "#state";
import { roomFor } from "../attempt/observation.ts";
import type { Executor } from "../executor.ts";
import { outlastingOutages } from "./outages.ts";

export const confirm = defineTool({
  name: CONFIRM,
  description: "Asks a person to confirm.",
  input: z.object({ question: z.string() }),
  effect: "read",
  approval: true,
  run: () => "A person confirmed this.",
});

/** It only proposes. The finalizer decides at the run's end what is kept. */
const remember = defineTool({
  ...REMEMBER,
  effect: "read",
  run: ({ text }) => toolOutput({ text: "Noted.", facts: { text } }),
});

function readOutput({ runtime }: Executor, run: RunState, agent: Agent): Tool {
  return defineTool({
    ...READ_OUTPUT,
    effect: "read",
    async run({ ref, offset = 0 }) {
      const attached = attachmentsOf(run.input).find(({ sha256 }) => sha256 === ref);
      const text = await readForeignText(
        runtime.store.artifacts,
        run.workspaceId,
        attached ?? { sha256: ref },
      ).catch((error: unknown) => {
        if (!(error instanceof SuretyError && error.code === "unknown_artifact")) throw error;
        const advice =
          "Use this tool only where a result says that it was cut, and with the ref that it gives";
        throw new SuretyError("unknown_artifact", `There is no artifact ${ref}. ${advice}.`);
      });
      const rest = text.slice(offset);
      const page = wholeCharacters(rest.slice(0, roomFor(rest, agent) - 200));
      const end = offset + page.length;
      return `${page}\n[${end < text.length ? `More follows from offset ${end}` : "End"}; ${text.length} characters in all.]`;
    },
  });
}

function loadSkill({ skills }: Agent): Tool {
  return defineTool({
    ...LOAD_SKILL,
    effect: "read",
    run({ name, file }) {
      const skill = skills.find((known) => known.name === name);
      if (!skill)
        throw new Error(
          `There is no such skill. The skills are: ${skills.map((known) => known.name).join(", ")}.`,
        );
      const files = Object.keys(skill.files);
      const listing = `The skill's files: ${files.join(", ") || "none"}.`;
      if (file === undefined)
        return files.length > 0 ? `${skill.instructions}\n\n${listing}` : skill.instructions;
      if (!files.includes(file)) throw new Error(`There is no such file. ${listing}`);
      return skill.files[file];
    },
  });
}

export function toolsForModel(executor: Executor, run: RunState, agent: Agent): Tool[] {
  return [
    outlastingOutages(executor.runtime, readOutput(executor, run, agent)),
    ...(agent.skills.length > 0 ? [loadSkill(agent)] : []),
    ...(agent.definition.memory ? [remember] : []),
  ];
}
