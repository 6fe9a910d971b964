import type { Logger } from "pino";
import type { RunEvent } from "#contracts";
import { ownEvents, type RunState } from "#state";
import { Attempts } from "./attempts.ts";
import { logEvents } from "./logs.ts";
import type { CensusSource } from "./metrics.ts";
import { samplingOf } from "./sampling.ts";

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
  const sampling = samplingOf(process.env);
  const traces = sampling && (await import("./traces.ts")).openTraces(service, sampling, logger);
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
