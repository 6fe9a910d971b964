import { SignalRequest, WakeRequest } from "#contracts";
import { sendSignal, wake } from "../commands/signal.ts";
import { route, runOf } from "../http/route.ts";
import { RECORDED, receiptFor } from "./runs.ts";

export const signalRoutes = [
  route({
    name: "sendSignal",
    summary: "Send a run a signal, which it keeps until it waits for it",
    method: "post",
    path: "/v1/runs/{runId}/signals",
    access: ["submit"],
    body: SignalRequest,
    replies: RECORDED,
    async handle({ http, runtime, caller, params, body }) {
      const run = await sendSignal(runtime, runOf(caller, params), { ...body, by: caller.userId });
      return http.json(receiptFor(caller, run));
    },
  }),

  route({
    name: "wakeRun",
    summary: "End a run's sleep, or its wait for startAt, now",
    method: "post",
    path: "/v1/runs/{runId}/wake",
    access: ["submit"],
    body: WakeRequest,
    replies: RECORDED,
    async handle({ http, runtime, caller, params, body }) {
      const { run } = await runtime.runs.change(runOf(caller, params), (run) =>
        wake(run, { ...body, by: caller.userId }, runtime.clock.now()),
      );
      return http.json(receiptFor(caller, run));
    },
  }),
];
