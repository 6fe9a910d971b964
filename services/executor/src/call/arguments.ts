import { describeIssues, isRecord } from "#base";
import { INSPECT, InspectArguments, type ToolResult } from "#contracts";
import { isOwnWork } from "#state";
import { scopesOfOtherRuns } from "../attempt/context.ts";
import { hookContext, type Job, type ResolvedCall } from "../attempt/job.ts";

type Prepared = Pick<Job, "given" | "args"> | { refusal: ToolResult };

/** Normalizes the arguments, then guards them with the tool's schema. An approved call keeps those that were approved. */
export async function prepareArguments(resolved: ResolvedCall): Promise<Prepared> {
  const { call, agent, tool } = resolved;
  let given = call.approval ? call.approval.arguments : call.arguments;
  if (call.tool === INSPECT && call.origin === "runtime") given = await withForeignScopes(resolved);

  for (const middleware of isOwnWork(call) && !call.approval ? agent.middleware : []) {
    const copy = { tool: tool.name, arguments: structuredClone(given) };
    const change = await middleware.beforeTool?.(copy, hookContext(resolved));
    if (!change) continue;
    if (!isRecord(change) || !("deny" in change || "arguments" in change))
      throw new Error(`beforeTool of "${middleware.name}" must return { arguments }, { deny } or nothing.`);
    if ("deny" in change)
      return { refusal: { status: "denied", observation: `This call is refused: ${change.deny}` } };
    given = JSON.parse(JSON.stringify(change.arguments ?? {}));
  }

  // The tool gets a copy, so that nothing it does to its arguments reaches the run's state.
  const parsed = await tool.input.safeParseAsync(structuredClone(given), { reportInput: true });
  if (parsed.success) return { given, args: parsed.data };
  const observation = `The arguments don't fit ${tool.name}: ${describeIssues(parsed.error.issues)}.`;
  return { refusal: { status: "invalid", observation } };
}

/** Asked at the last moment, since another run may take a scope while this call waits in its mailbox. */
async function withForeignScopes({ executor, run, call }: ResolvedCall): Promise<InspectArguments> {
  const asked = InspectArguments.parse(call.arguments);
  const others = await scopesOfOtherRuns(executor, run);
  return { ...asked, foreign: [...new Set([...asked.foreign, ...others.flatMap(({ scope }) => scope)])] };
}
