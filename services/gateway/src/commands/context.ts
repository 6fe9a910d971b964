import { describeIssues, messageOf, SuretyError } from "#base";
import type { Agent } from "#contracts";
import { inTime, type Runtime } from "#runtime";

/** Refuses now a context on which one of the agent's tools or middleware would fail in the middle of the run. */
export async function checkContext(runtime: Runtime, agent: Agent, context: unknown): Promise<void> {
  for (const { name, context: schema } of [...agent.tools, ...agent.middleware]) {
    if (!schema) continue;
    const problem = await inTime(runtime, () =>
      schema.safeParseAsync(structuredClone(context), { reportInput: true }),
    ).then(({ error }) => error && describeIssues(error.issues, ["context"]), messageOf);
    if (problem !== undefined)
      throw new SuretyError("invalid_input", `Invalid RunInput for the schema of "${name}": ${problem}.`);
  }
}
