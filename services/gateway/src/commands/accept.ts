import { canonicalJson, SuretyError } from "#base";
import {
  type Agent,
  type Artifact,
  type ArtifactRef,
  artifactsOf,
  blocksOf,
  deadlineMs,
  type EventData,
  event,
  type HeldOutFile,
  type Identity,
  type Lock,
  type NewEvent,
  type RunInput,
} from "#contracts";
import { type CommitResult, type Runtime, requireFormat, sha256, textArtifact } from "#runtime";
import {
  budgetFor,
  checkCostCap,
  conversationLock,
  openingContract,
  overdrafts,
  planProblems,
  ungrantedTool,
} from "#state";
import type { AcceptSettings } from "../settings.ts";
import { type Accepted, idTaken, interruptTurns, steerTurn } from "./busy.ts";
import { checkContext } from "./context.ts";

/** Starts a run or steers one, unless the same input has already. It returns once that is committed. */
export async function accept(
  runtime: Runtime,
  settings: AcceptSettings,
  identity: Identity,
  input: RunInput,
  traceparent?: string,
): Promise<Accepted> {
  const { workspaceId, runId } = identity;
  const { onBusy } = input;
  const inputHash = hashOf(identity, input);
  let refusal: unknown;
  try {
    const { agent, contract, inline } = await admit(runtime, settings, workspaceId, input);
    await checkSpend(settings, workspaceId);
    const steered =
      onBusy === "steer" && (await steerTurn(runtime, { ...identity, agent, input, inputHash }));
    if (steered) return steered;
    const result = await runtime.runs.start(
      { workspaceId, runId },
      openingEvents(agent, input, contract, { userId: identity.userId, inputHash, traceparent }),
      inline,
      { noWait: onBusy === "reject" },
    );
    if (result !== "committed") refusal = refusalFor(result, runId, agent);
  } catch (error) {
    if (!(error instanceof SuretyError) || error.code === "unavailable") throw error;
    refusal = error;
  }

  if (refusal) {
    // An input that was accepted once stays accepted, even if its agent has been retired since.
    const existing = await runtime.runs.load({ workspaceId, runId });
    if (!existing) throw refusal;
    if (existing.input.inputHash !== inputHash) throw idTaken(runId);
  }
  if (onBusy === "interrupt") await interruptTurns(runtime, identity);
  return { runId, outcome: refusal ? "repeated" : "accepted" };
}

function refusalFor(result: CommitResult, runId: string, { id, version }: Agent): SuretyError {
  if (result === "retired")
    return new SuretyError(
      "deleted_version",
      `Version "${version}" of agent "${id}" is retired. Use another.`,
    );
  if (result === "busy")
    return new SuretyError(
      "conversation_busy",
      "An earlier turn of this conversation is unfinished. Send this again when it has ended.",
    );
  return new SuretyError("run_conflict", `The run id "${runId}" belongs to a purged run. Use a new id.`);
}

/** Throws what would keep this input from starting a run now, and stores nothing. */
export async function admit(
  runtime: Runtime,
  settings: AcceptSettings,
  workspaceId: string,
  input: RunInput,
) {
  const agent = await agentFor(runtime, settings, input);
  const { onBusy = "queue" } = input;
  if (onBusy !== "queue") await requireFormat(runtime.store, 2, `"onBusy": "${onBusy}"`);
  checkTimes(input);
  checkAgainst(agent, settings, input);
  checkPrices(settings, workspaceId, agent);
  await checkContext(runtime, agent, input.context);
  const heldOut = heldOutOf(input);
  const uploads = [
    ...heldOut.uploaded,
    ...artifactsOf(blocksOf(input.request)),
    ...(input.attachments ?? []),
  ];
  await checkArtifacts(runtime, workspaceId, uploads);
  const contract = openingContract(agent, input.contract, heldOut.files);
  return { agent, contract, inline: heldOut.inline, uploads };
}

export function checkPrices({ caps }: AcceptSettings, workspaceId: string, { models }: Agent): void {
  const unpriced = caps?.unpriced(workspaceId, Object.values(models));
  if (unpriced) throw new SuretyError("invalid_input", unpriced);
}

/** Apart from `admit`, because a schedule may be saved today for a day on which there is money again. */
export async function checkSpend({ caps }: AcceptSettings, workspaceId: string): Promise<void> {
  const reached = await caps?.reached(workspaceId);
  if (reached) throw new SuretyError("spending_cap", reached);
}

function hashOf({ userId }: Identity, input: RunInput): string {
  return sha256(
    canonicalJson({
      ...input,
      runId: undefined,
      workspaceId: undefined,
      userId,
      request: blocksOf(input.request),
      ...timesOf(input),
    }),
  );
}

function timesOf({ startAt, deadline }: RunInput) {
  const inMs = (time: RunInput["deadline"]) => (time === undefined ? undefined : deadlineMs(time));
  return { startAt: inMs(startAt), deadline: inMs(deadline) };
}

function checkTimes(input: RunInput): void {
  const { startAt, deadline = Infinity } = timesOf(input);
  if (startAt === undefined) return;
  if (deadline <= startAt) throw invalid('"deadline" must be later than "startAt"');
  if (input.onBusy && input.onBusy !== "queue")
    throw invalid('a run with "startAt" queues when its time comes, so leave out "onBusy"');
}

function agentFor({ loader }: Runtime, { defaultAgent }: AcceptSettings, input: RunInput): Promise<Agent> {
  const agentId = input.agentId ?? defaultAgent;
  if (!agentId) throw invalid('"agentId" is missing, and the config names no default agent', "agentId");
  return input.agentVersion ? loader.load(agentId, input.agentVersion) : loader.loadActive(agentId);
}

function invalid(problem: string, field?: string): SuretyError {
  return new SuretyError("invalid_input", `Invalid RunInput: ${problem}.`, { field });
}

function checkAgainst(
  agent: Agent,
  { repositories }: AcceptSettings,
  { source, contract, plan, budget }: RunInput,
) {
  if (source && !repositories.includes(source.repository)) {
    throw invalid(
      `"source.repository": ${JSON.stringify(source.repository)} is not among the config's repositories`,
      "source.repository",
    );
  }
  for (const clause of contract?.acceptance ?? []) {
    const tool = typeof clause === "string" ? undefined : ungrantedTool(agent, clause.check);
    if (tool)
      throw invalid(`"contract.acceptance" needs the tool "${tool}", which agent "${agent.id}" doesn't have`);
  }
  const tasks = plan?.tasks ?? [];
  const problems = [...planProblems(tasks, agent), ...overdrafts(tasks, budgetFor(agent, budget))];
  if (problems.length > 0) throw invalid(`"plan": ${problems.slice(0, 3).join("; ")}`);
  checkCostCap(agent, [budgetFor(agent, budget), ...tasks.map((task) => task.budget)]);
}

export async function checkArtifacts(
  { store }: Runtime,
  workspaceId: string,
  refs: ArtifactRef[],
): Promise<void> {
  for (const { sha256, bytes } of refs) {
    const size = await store.artifacts.size(workspaceId, sha256);
    if (size === bytes) continue;
    const problem =
      size === undefined ? "is not in this workspace. Upload it first" : `has ${size} bytes, not ${bytes}`;
    throw new SuretyError("invalid_input", `The artifact ${sha256} ${problem}.`);
  }
}

/** Content that came with the input becomes an artifact, so that no state or message carries it. */
function heldOutOf({ contract }: RunInput) {
  const inline: Artifact[] = [];
  const uploaded: ArtifactRef[] = [];
  const files = (contract?.heldOut ?? []).map((file): HeldOutFile => {
    if ("artifact" in file) {
      uploaded.push(file.artifact);
      return file;
    }
    const artifact = textArtifact(file.content);
    inline.push(artifact);
    return { path: file.path, artifact: artifact.ref };
  });
  return { files, inline, uploaded };
}

function openingEvents(
  agent: Agent,
  input: RunInput,
  contract: NewEvent[],
  origin: Pick<EventData<"run.accepted">, "userId" | "inputHash" | "traceparent">,
): NewEvent[] {
  const { attachments, conversationId, locale, source, startAt } = input;
  const shared = (conversationId !== undefined && agent.definition.sharedConversations) || undefined;
  const turn = { conversationId, userId: origin.userId, shared };
  return [
    event("run.accepted", {
      agent: { id: agent.id, version: agent.version },
      ...origin,
      request: blocksOf(input.request),
      attachments,
      messageId: input.messageId,
      conversationId,
      shared,
      context: input.context,
      labels: input.labels,
      locale,
      source,
      ...timesOf(input),
      budget: budgetFor(agent, input.budget),
      workflow: input.plan?.tasks,
      notify: input.notify,
      stubs: input.stubs,
    }),
    ...contract,
    ...(conversationId ? [takeTurn(conversationLock(turn), startAt !== undefined)] : []),
  ];
}

/** A run that starts later joins the conversation's queue only then, as one that wakes does. */
function takeTurn(lock: Lock, isLater: boolean): NewEvent {
  return isLater ? event("run.suspended", { locks: [lock] }) : event("lock.requested", lock);
}
