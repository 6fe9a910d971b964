import {
  artifactsOf,
  blocksOf,
  CancelRequest,
  EVAL_LABEL,
  isEval,
  MAX_INPUT_BYTES,
  MAX_WAIT_SECONDS,
  MessageRequest,
  Preflight,
  periodOf,
  Resolution,
  RunInput,
  RunPage,
  RunSummary,
  RunsQuery,
  RunView,
  Submitted,
  UserView,
  WaitQuery,
} from "#contracts";
import { type RunState, viewOf } from "#state";
import type { Caller } from "../callers/callers.ts";
import { holderOf } from "../chat/participant.ts";
import { requireText, submitAsUser } from "../chat/receive.ts";
import { checkArtifacts } from "../commands/accept.ts";
import { passOn } from "../commands/busy.ts";
import { cancel } from "../commands/operate.ts";
import { preflight } from "../commands/preflight.ts";
import { resolveOnce, sendOnce } from "../commands/repeats.ts";
import { inputTooLarge, readJson, submit } from "../commands/submit.ts";
import { readBody } from "../http/body.ts";
import { DEFAULT_PAGE, pageOf, route, runOf } from "../http/route.ts";
import { viewFor } from "../watch/user-facing.ts";
import { currentView, rowOf, viewAtEnd } from "../watch/view.ts";

export const RECORDED = {
  200: { description: "It is recorded. The body is the run as it then is.", json: RunView },
};

export const runRoutes = [
  route({
    name: "submitRun",
    summary: "Start a run",
    method: "post",
    path: "/v1/runs",
    access: ["submit"],
    tokens: ["conversation"],
    takesMessages: true,
    reads: RunInput,
    replies: {
      202: {
        description: "The run is committed, or the turn that the input steered is named.",
        json: Submitted,
      },
      200: { description: "The same input had started this run already.", json: Submitted },
    },
    async handle({ http, runtime, settings, caller }) {
      const { workspaceId, userId } = caller;
      const holder = holderOf(caller);
      const data = readJson(await readBody(http.req.raw, MAX_INPUT_BYTES, inputTooLarge));
      const sender = {
        workspaceId,
        userId,
        runId: runtime.newId(),
        traceparent: http.req.header("traceparent"),
      };
      const { runId, outcome } = await (holder
        ? submitAsUser(runtime, settings, holder, data)
        : submit(runtime, settings, sender, data));
      return http.json({ runId }, outcome === "accepted" ? 202 : 200, { location: `/v1/runs/${runId}` });
    },
  }),

  route({
    name: "preflight",
    summary: "Say whether an input would be accepted, and what its agent could change. It starts nothing",
    method: "post",
    path: "/v1/preflight",
    access: ["submit"],
    body: RunInput,
    replies: { 200: { description: "It would be accepted.", json: Preflight } },
    handle: async ({ http, runtime, settings, caller, body }) =>
      http.json(await preflight(runtime, settings, caller.workspaceId, body)),
  }),

  route({
    name: "listRuns",
    summary: "List or search runs, newest first unless `oldestFirst` is set",
    method: "get",
    path: "/v1/runs",
    access: ["read"],
    query: RunsQuery,
    replies: { 200: { description: "A page of runs.", json: RunPage } },
    async handle({ http, runtime, caller: { workspaceId }, query }) {
      const filter = {
        ...query,
        ...periodOf(query),
        text: query.q?.trim() || undefined,
        labels: query.label,
        without: query.evals || query.rootRunId || isEval(query.label) ? undefined : EVAL_LABEL,
      };
      const { items, last } = await pageOf(query.limit ?? DEFAULT_PAGE, (limit) =>
        runtime.store.log.list({ ...filter, workspaceId, limit }),
      );
      return http.json({ runs: items.map((row) => RunSummary.parse(row)), next: last?.runId });
    },
  }),

  route({
    name: "getRun",
    summary: "Get a run's status and result, or wait for them",
    method: "get",
    path: "/v1/runs/{runId}",
    access: ["read"],
    tokens: ["run", "conversation"],
    query: WaitQuery,
    replies: {
      200: { description: "The run. A token gets a UserView.", json: RunView.or(UserView) },
    },
    async handle({ http, runtime, watches, caller, params, query: { wait } }) {
      const run = runOf(caller, params);
      const view = wait
        ? await viewAtEnd(
            runtime,
            watches.open(caller, run, http.req.raw.signal),
            Math.min(wait, MAX_WAIT_SECONDS) * 1000,
          )
        : await currentView(runtime, await rowOf(runtime, run));
      return http.json(viewFor(caller, view));
    },
  }),

  route({
    name: "cancelRun",
    summary: "Stop a run and its children",
    method: "post",
    path: "/v1/runs/{runId}/cancel",
    access: ["submit"],
    tokens: ["conversation"],
    body: CancelRequest,
    replies: RECORDED,
    async handle({ http, runtime, caller, params, body }) {
      const command = { ...body, by: caller.userId };
      const { run } = await runtime.runs.change(runOf(caller, params), (now) => cancel(now, command));
      return http.json(receiptFor(caller, run));
    },
  }),

  route({
    name: "sendMessage",
    summary: "Answer a run's question, or steer its next step",
    method: "post",
    path: "/v1/runs/{runId}/messages",
    access: ["submit"],
    tokens: ["conversation"],
    takesMessages: true,
    body: MessageRequest,
    replies: RECORDED,
    async handle({ http, runtime, caller, params, body }) {
      const command = { ...body, message: blocksOf(body.message), by: caller.userId };
      if (caller.conversation) requireText(command.message);
      await checkArtifacts(runtime, caller.workspaceId, artifactsOf(command.message));
      const { run, decision } = await runtime.runs.change(
        runOf(caller, params),
        sendOnce(runtime.runs, command),
      );
      if (decision.events.length > 0) await passOn(runtime, run, command);
      return http.json(receiptFor(caller, run));
    },
  }),

  route({
    name: "resolveEffect",
    summary: "Record whether an unknown effect took place",
    method: "post",
    path: "/v1/runs/{runId}/effects/{callId}",
    access: ["approve"],
    body: Resolution,
    replies: RECORDED,
    async handle({ http, runtime, caller, params, body }) {
      const command = { ...body, callId: params.callId, by: caller.userId };
      const { run } = await runtime.runs.change(runOf(caller, params), resolveOnce(runtime.runs, command));
      return http.json(receiptFor(caller, run));
    },
  }),
];

/** A key that may not read learns only that its command was taken: cancelling must not be a way to a result. */
export function receiptFor({ scopes }: Caller, run: RunState): RunView {
  const view = viewOf(run);
  return scopes.includes("read") ? view : { runId: view.runId, status: view.status, agent: view.agent };
}
