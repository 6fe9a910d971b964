import { SuretyError } from "#base";
import { ApprovalDecision, ApprovalPage, ApprovalsQuery, EVAL_LABEL, Id } from "#contracts";
import { keyOf, type RunRow, type Runtime } from "#runtime";
import { parseApprovalId } from "#state";
import { decideAsUser } from "../chat/commands.ts";
import { holderOf } from "../chat/participant.ts";
import { decideOnce } from "../commands/repeats.ts";
import { DEFAULT_PAGE, pageOf, route, runOf } from "../http/route.ts";
import { openApprovals } from "../watch/approvals.ts";
import { rowOf } from "../watch/view.ts";
import { RECORDED, receiptFor } from "./runs.ts";

export const approvalRoutes = [
  route({
    name: "listApprovals",
    summary: "List the open approvals of a run and its children, or of the workspace",
    method: "get",
    path: "/v1/approvals",
    access: ["read", "approve"],
    query: ApprovalsQuery,
    replies: { 200: { description: "Those of up to 100 runs, newest run first.", json: ApprovalPage } },
    async handle({ http, runtime, caller, query: { runId, after } }) {
      const top = runId ? await rowOf(runtime, runOf(caller, { runId })) : undefined;
      const { items, last } = await pageOf(DEFAULT_PAGE, (limit) =>
        runtime.store.log.list({
          workspaceId: caller.workspaceId,
          rootRunId: top?.rootRunId,
          needs: "answer",
          without: top ? undefined : EVAL_LABEL,
          after,
          limit,
        }),
      );
      const found = await Promise.all(
        items.map(async (row) => {
          const run = (!top || (await isWithin(runtime, row, top))) && (await runtime.runs.load(keyOf(row)));
          return run ? openApprovals(runtime, run) : [];
        }),
      );
      const approvals = found.flat().filter(({ expiresAt = Infinity }) => expiresAt > runtime.clock.now());
      return http.json({ approvals, next: last?.runId });
    },
  }),

  route({
    name: "decideApproval",
    summary: "Approve or deny a call. The first decision stands",
    method: "post",
    path: "/v1/approvals/{approvalId}",
    access: ["approve"],
    tokens: ["conversation"],
    body: ApprovalDecision,
    replies: RECORDED,
    async handle({ http, runtime, caller, params, body }) {
      const { runId, callId } = parseApprovalId(params.approvalId);
      if (!callId || !Id.safeParse(runId).success) {
        throw new SuretyError("not_found", "There is no such approval. List the open ones for their ids.");
      }
      const holder = holderOf(caller);
      if (holder)
        return http.json(receiptFor(caller, await decideAsUser(runtime, holder, params.approvalId, body)));
      const command = { ...body, callId, by: caller.userId };
      const { run } = await runtime.runs.change(
        runOf(caller, { runId }),
        decideOnce(runtime.runs, command, () => runtime.clock.now()),
      );
      return http.json(receiptFor(caller, run));
    },
  }),
];

/** For two runs of one tree: whether `row` is `top` or descends from it. */
async function isWithin(runtime: Runtime, row: RunRow, top: RunRow): Promise<boolean> {
  if (!top.parentRunId || row.runId === top.runId) return true;
  if (!row.parentRunId) return false;
  return isWithin(runtime, await rowOf(runtime, { ...keyOf(row), runId: row.parentRunId }), top);
}
