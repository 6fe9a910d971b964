import { hostname } from "node:os";
import {
  type Attributes,
  ROOT_CONTEXT,
  SpanKind,
  SpanStatusCode,
  TraceFlags,
  trace,
} from "@opentelemetry/api";
import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { detectResources, envDetector, resourceFromAttributes } from "@opentelemetry/resources";
import {
  AlwaysOnSampler,
  BasicTracerProvider,
  BatchSpanProcessor,
  RandomIdGenerator,
  SamplingDecision,
  type SpanExporter,
  TraceIdRatioBasedSampler,
} from "@opentelemetry/sdk-trace-base";
import type { Logger } from "pino";
import { messageOf } from "#base";
import type { RunEvent } from "#contracts";
import { type RunState, rootRunIdOf } from "#state";
import { sha256 } from "../artifacts.ts";
import type { Observed } from "./attempts.ts";
import { chat, executeTool, invokeAgent, type Named } from "./gen-ai.ts";
import { idsOf } from "./logs.ts";
import type { Sampling } from "./sampling.ts";

type Recorded = Named & { from: number; to: number; kind?: SpanKind; error?: string };
type Place = { traceId: string; parentId?: string; spanId?: string };

/**
 * A run's trace id and span id follow from its state, so every service adds to one trace and no message carries a
 * context. Spans are recorded whole, from events, once they have ended.
 */
export function openTraces(service: string, { ratio, followsCaller }: Sampling, logger: Logger) {
  const sampler = new TraceIdRatioBasedSampler(ratio);
  const random = new RandomIdGenerator();
  // The SDK takes a span's ids only from its generator.
  let next: Place = { traceId: "" };
  const provider = new BasicTracerProvider({
    resource: resourceFromAttributes({
      "service.name": `surety-${service}`,
      "service.instance.id": `${hostname()}:${process.pid}`,
    }).merge(detectResources({ detectors: [envDetector] })),
    sampler: new AlwaysOnSampler(),
    idGenerator: {
      generateTraceId: () => next.traceId,
      generateSpanId: () => next.spanId ?? random.generateSpanId(),
    },
    spanProcessors: [new BatchSpanProcessor(loggingFailures(new OTLPTraceExporter(), logger))],
  });
  const tracer = provider.getTracer("surety");

  function record(place: Place, { name, attributes, from, to, kind, error }: Recorded, ids: Attributes) {
    next = place;
    const { traceId, parentId } = place;
    const parent = parentId
      ? trace.setSpanContext(ROOT_CONTEXT, { traceId, spanId: parentId, traceFlags: TraceFlags.SAMPLED })
      : ROOT_CONTEXT;
    const all = { ...attributes, ...ids, "error.type": error };
    const span = tracer.startSpan(name, { kind, startTime: new Date(from), attributes: all }, parent);
    if (error) span.setStatus({ code: SpanStatusCode.ERROR });
    span.end(new Date(Math.max(from, to)));
  }

  function observe({ run, events, requests, calls }: Observed): void {
    const [, callersTrace, callersSpan, flags] = run.input.traceparent?.split("-") ?? [];
    const traceId = callersTrace ?? hashOf(run, rootRunIdOf(run)).slice(-32);
    const sampled =
      flags && followsCaller
        ? Number.parseInt(flags, 16) & TraceFlags.SAMPLED
        : sampler.shouldSample(ROOT_CONTEXT, traceId).decision === SamplingDecision.RECORD_AND_SAMPLED;
    if (!sampled) return;

    const spanId = spanIdOf(run, run.runId);
    const inRun = (span: Recorded, about: RunEvent) =>
      record({ traceId, parentId: spanId }, span, attributesOf(run, about));
    const timed = ({ start, end, status }: { start: RunEvent; end: RunEvent; status: string }) => ({
      from: start.at,
      to: end.at,
      error: status === "ok" ? undefined : status,
    });
    for (const request of requests)
      inRun({ ...chat(request), ...timed(request), kind: SpanKind.CLIENT }, request.end);
    for (const call of calls) inRun({ ...executeTool(call), ...timed(call) }, call.end);

    for (const event of events) {
      if (MARKED.has(event.type))
        inRun({ name: event.type, attributes: {}, from: event.at, to: event.at }, event);
      if (event.type !== "run.finished") continue;
      const { outcome, stopReason } = event.data.result;
      const { parent } = run.input;
      record(
        { traceId, spanId, parentId: parent ? spanIdOf(run, parent.runId) : callersSpan },
        {
          ...invokeAgent(run),
          from: run.acceptedAt,
          to: event.at,
          error: outcome === "completed" ? undefined : stopReason,
        },
        { ...attributesOf(run, event), "surety.outcome": outcome },
      );
    }
  }

  return { observe, close: () => provider.shutdown() };
}

/** The SDK drops what it can't send without a word. This says so, once for each outage. */
function loggingFailures(exporter: SpanExporter, logger: Logger): SpanExporter {
  let isFailing = false;
  return {
    export: (spans, done) =>
      exporter.export(spans, (result) => {
        if (result.error && !isFailing) {
          logger.warn(
            `Spans do not reach the collector: ${messageOf(result.error)}. Check that OTEL_EXPORTER_OTLP_ENDPOINT names its HTTP port, usually 4318.`,
          );
        }
        isFailing = result.error !== undefined;
        done(result);
      }),
    shutdown: () => exporter.shutdown(),
  };
}

/** The events that explain a gap between attempts. Each is a span without duration, from the service that wrote it. */
const MARKED = new Set<RunEvent["type"]>([
  "run.accepted",
  "plan.committed",
  "task.started",
  "task.finished",
  "lock.requested",
  "lock.acquired",
  "approval.requested",
  "approval.decided",
  "input.requested",
  "message.received",
  "attempt.expired",
  "effect.resolved",
  "work.deferred",
  "validation.started",
  "validation.failed",
  "validation.passed",
  "run.stopping",
]);

const hashOf = ({ workspaceId }: RunState, runId: string) => sha256(`${workspaceId}/${runId}`);
const spanIdOf = (run: RunState, runId: string) => hashOf(run, runId).slice(0, 16);

function attributesOf(run: RunState, event: RunEvent): Attributes {
  const { workspaceId, runId, taskId, callId, seq } = idsOf(run, event);
  return {
    "surety.workspace.id": workspaceId,
    "surety.run.id": runId,
    "surety.task.id": taskId,
    "surety.call.id": callId,
    "surety.event.seq": seq,
  };
}
