import {
  describeInexact,
  describeIssues,
  isRecord,
  messageOf,
  replaceRounded,
  toPlain,
  withoutStrayNulls,
} from "#base";
import { INSPECT, InspectArguments, type ToolResult } from "#contracts";
import { isOwnWork } from "#state";
import { scopesOfOtherRuns } from "../attempt/context.ts";
import { askUserCode, hookContext, type Job, type ResolvedCall } from "../attempt/job.ts";

type Prepared = Pick<Job, "given" | "args"> | { refusal: ToolResult };

/** Normalizes the arguments, then guards them with the tool's schema. An approved call keeps those that were approved. */
export async function prepareArguments(resolved: ResolvedCall): Promise<Prepared> {
  const { call, agent, tool } = resolved;
  let given = call.approval ? call.approval.arguments : call.arguments;
  if (call.tool === INSPECT && call.origin === "runtime") given = await withForeignScopes(resolved);

  const hooked = isOwnWork(call) && !call.approval ? agent.middleware : [];
  for (const middleware of hooked.filter((one) => one.beforeTool !== undefined)) {
    const copy = { tool: tool.name, arguments: structuredClone(withoutStrayNulls(tool.inputSchema, given)) };
    const change = await askUserCode(resolved, `middleware "${middleware.name}"`, () =>
      middleware.beforeTool?.(copy, hookContext(resolved)),
    );
    if (!change) continue;
    if (!isRecord(change) || !("deny" in change || "arguments" in change))
      throw new Error(`beforeTool of "${middleware.name}" must return { arguments }, { deny } or nothing.`);
    if ("deny" in change) {
      const observation = resolved.executor.secrets.mask(`This call is refused: ${messageOf(change.deny)}`);
      return { refusal: { status: "denied", observation } };
    }
    given = toPlain(change.arguments ?? {});
  }

  const cleaned = call.origin === "runtime" ? given : withoutStrayNulls(tool.inputSchema, given);
  const prepared = await parse(resolved, cleaned);
  if (!("refusal" in prepared) || cleaned === given) return prepared;
  // A tool may need a null that the schema which it shows doesn't mention.
  const asGiven = await parse(resolved, given);
  return "refusal" in asGiven ? prepared : asGiven;
}

async function parse(resolved: ResolvedCall, given: unknown): Promise<Prepared> {
  const { tool } = resolved;
  // The tool gets a copy, so that nothing it does to its arguments reaches the run's state.
  const parsed = await askUserCode(resolved, `the schema of ${tool.name}`, () =>
    tool.input.safeParseAsync(structuredClone(given), { reportInput: true }),
  );
  const problem = parsed.success ? roundedIn(parsed.data, given) : describeIssues(parsed.error.issues);
  if (problem === undefined) return { given, args: parsed.data };
  return { refusal: { status: "invalid", observation: `The arguments don't fit ${tool.name}: ${problem}.` } };
}

/** A schema that makes numbers of text would round a long id. */
function roundedIn(args: unknown, given: unknown): string | undefined {
  let problem: string | undefined;
  replaceRounded(args, given, (digits, path) => {
    problem ??= describeInexact(digits, path);
    return Number(digits);
  });
  return problem;
}

/** Asked at the last moment, since another run may take a scope while this call waits in its mailbox. */
async function withForeignScopes({ executor, run, call }: ResolvedCall): Promise<InspectArguments> {
  const asked = InspectArguments.parse(call.arguments);
  const others = await scopesOfOtherRuns(executor, run);
  return { ...asked, foreign: [...new Set([...asked.foreign, ...others.flatMap(({ scope }) => scope)])] };
}
