import type { Logger } from "pino";
import { SuretyError } from "#base";
import type { RunEvent } from "#contracts";
import { ownEvents, type RunState } from "#state";
import { Attempts } from "./attempts.ts";
import { logEvents } from "./logs.ts";
import type { CensusSource } from "./metrics.ts";

export { validTraceparent } from "./traceparent.ts";

export type TelemetryOptions = { service: string; logger: Logger; store: CensusSource };

export type Telemetry = {
  /** For the service's Environment. Logs, metrics and spans all follow from its commits. */
  onCommit: (run: RunState, events: RunEvent[]) => void;
  /** The answer to `GET /metrics`. */
  metrics: () => Promise<Response>;
  /** Sends the spans that are still held. */
  close: () => Promise<void>;
};

/** The libraries are imported here, so that a process without telemetry, or without a collector, never loads them. */
export async function openTelemetry({ service, logger, store }: TelemetryOptions): Promise<Telemetry> {
  const ratio = tracedRatio(process.env);
  const traces = ratio === undefined ? undefined : (await import("./traces.ts")).openTraces(service, ratio);
  const { openMetrics, renderCensus } = await import("./metrics.ts");
  const metrics = openMetrics();
  const attempts = new Attempts();
  const warn = (message: string) => (err: unknown) => logger.warn({ err }, message);

  return {
    onCommit(run, committed) {
      try {
        // A fork begins with copies of events that were counted when they happened.
        const events = committed[0]?.seq === 1 ? [...ownEvents(committed)] : committed;
        logEvents(logger, run, events);
        const observed = attempts.observe(run, events);
        metrics.observe(observed);
        traces?.observe(observed);
      } catch (error) {
        // The commit stands, and what it claimed must still be carried out.
        warn("Telemetry missed a commit")(error);
      }
    },
    async metrics() {
      const census =
        service === "scheduler" && (await renderCensus(store).catch(warn("No census for /metrics")));
      const text = (await metrics.render()) + (census || "");
      return new Response(text, { headers: { "content-type": metrics.contentType } });
    },
    close: async () => traces?.close().catch(warn("The last spans did not reach the collector")),
  };
}

/** Undefined when tracing is off. The variables are OpenTelemetry's own. */
function tracedRatio(env: NodeJS.ProcessEnv): number | undefined {
  const hasCollector = env.OTEL_EXPORTER_OTLP_ENDPOINT || env.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT;
  if (!hasCollector || env.OTEL_SDK_DISABLED?.toLowerCase() === "true" || env.OTEL_TRACES_EXPORTER === "none")
    return undefined;
  const ratio = Number(env.OTEL_TRACES_SAMPLER_ARG || 1);
  if (ratio >= 0 && ratio <= 1) return ratio;
  throw new SuretyError(
    "invalid_setting",
    "OTEL_TRACES_SAMPLER_ARG is the share of runs to trace. Give a number from 0 to 1.",
  );
}
