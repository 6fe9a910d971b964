import { rebuildRequest } from "#audit";
import { SuretyError } from "#base";
import { Forked, ForkRequest } from "#contracts";
import { readArtifact } from "#runtime";
import { fork } from "../commands/fork.ts";
import { historyOf } from "../history.ts";
import { route, runOf } from "../http/route.ts";

export const replayRoutes = [
  route({
    name: "forkRun",
    summary: "Branch a new run from an event of this one. The key needs the scope read too",
    method: "post",
    path: "/v1/runs/{runId}/fork",
    access: ["submit"],
    body: ForkRequest,
    replies: { 202: { description: "The fork is committed.", json: Forked } },
    async handle({ http, runtime, settings, caller, params, body }) {
      if (!caller.scopes.includes("read"))
        throw new SuretyError("forbidden", "Forking needs a key with the scopes submit and read.");
      const forked = await fork(runtime, settings, runOf(caller, params), { ...body, by: caller.userId });
      return http.json(forked, 202, { location: `/v1/runs/${forked.runId}` });
    },
  }),

  route({
    name: "getRequest",
    summary: "Get the body of the run's nth model request, from 1, exactly as it was sent",
    method: "get",
    path: "/v1/runs/{runId}/requests/{n}",
    access: ["read"],
    replies: {
      200: { description: "The body, rebuilt and checked against its hash.", other: "application/json" },
    },
    async handle({ http, runtime, caller, params }) {
      const history = await historyOf(runtime, runOf(caller, params));
      const read = (sha256: string) => readArtifact(runtime.store.artifacts, caller.workspaceId, sha256);
      const body = await rebuildRequest(history, Number(params.n), read);
      return http.body(body, 200, {
        "content-type": "application/json",
        "x-content-type-options": "nosniff",
      });
    },
  }),
];
