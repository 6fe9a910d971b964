import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
import { sharedMailbox } from "#state";
import { type Census, SILENT_AFTER_MS, type Store } from "../ports/index.ts";
import type { Observed } from "./attempts.ts";

/** From a file read to a day's wait for an approval, in seconds. */
const BUCKETS = [0.01, 0.05, 0.25, 1, 2.5, 5, 10, 30, 60, 300, 1800, 7200, 86_400];

export type CensusSource = Pick<Store, "workers"> & { census(): Promise<Census> };

/**
 * Each process counts its own commits, so a sum over all of them counts each event once. Labels come from the
 * config and from closed lists, never from a caller or a model.
 */
export function openMetrics() {
  const registry = new Registry();
  const registers = [registry];
  // The default of 10 ms would wake an idle process a hundred times a second.
  collectDefaultMetrics({ register: registry, eventLoopMonitoringPrecision: 100 });
  const counter = (name: string, help: string, ...labelNames: string[]) =>
    new Counter({ name: `surety_${name}_total`, help, labelNames, registers });
  const seconds = (name: string, help: string, ...labelNames: string[]) =>
    new Histogram({ name: `surety_${name}_seconds`, help, labelNames, buckets: BUCKETS, registers });

  const committed = counter("events", "Events committed.", "type");
  const outcomes = counter("runs_finished", "Runs that ended.", "agent", "outcome", "stop_reason");
  const results = counter("tool_results", "Results of tool calls, also of those that never ran.", "status");
  const tokens = counter("model_tokens", "Tokens. Input includes cached, output reasoning.", "model", "kind");
  const cost = counter("model_cost_usd", "Cost, for models with prices.", "model");
  const runTime = seconds("run_duration", "From a run's acceptance to its end.", "agent", "outcome");
  const modelTime = seconds("model_request_duration", "One model request.", "model", "status");
  const toolTime = seconds("tool_attempt_duration", "One attempt at a tool call.", "tool", "status");

  function observe({ run, events, requests, calls }: Observed): void {
    const agent = run.input.agent.id;
    for (const { type, data, at } of events) {
      committed.inc({ type });
      if (type === "tool.finished") results.inc({ status: data.status });
      if (type !== "run.finished") continue;
      const { outcome, stopReason } = data.result;
      outcomes.inc({ agent, outcome, stop_reason: stopReason });
      runTime.observe({ agent, outcome }, between(run.acceptedAt, at));
    }
    for (const { start, end, status } of requests) {
      const { model } = start.data;
      const { usage } = end.data;
      modelTime.observe({ model, status }, between(start.at, end.at));
      for (const kind of ["input", "output", "cached", "reasoning"] as const)
        tokens.inc({ model, kind }, usage?.[`${kind}Tokens`] ?? 0);
      cost.inc({ model }, usage?.costUsd ?? 0);
    }
    for (const { tool, start, end, status } of calls)
      toolTime.observe({ tool, status }, between(start.at, end.at));
  }

  return { observe, render: () => registry.metrics(), contentType: registry.contentType };
}

/** Two machines' clocks can disagree. */
const between = (fromMs: number, toMs: number) => Math.max(0, toMs - fromMs) / 1000;

/** The gauges of the whole installation, read afresh: one that can't be read is absent, not stale. */
export async function renderCensus(store: CensusSource): Promise<string> {
  const [census, alive] = await Promise.all([store.census(), store.workers.alive(SILENT_AFTER_MS)]);
  const registry = new Registry();
  const gauge = (name: string, help: string, ...labelNames: string[]) =>
    new Gauge({ name: `surety_${name}`, help, labelNames, registers: [registry] });

  const ready = gauge("ready_work", "Work that is due and that no process has claimed.", "role", "pool");
  const workers = gauge("workers", "Processes that are alive.", "role", "pool");
  const served = alive.flatMap(({ mailboxes }) => [...new Set(mailboxes.map(sharedMailbox))]);
  for (const mailbox of new Set([...served, ...Object.keys(census.ready)])) {
    const [role = "", pool = ""] = mailbox.split(/-(.*)/);
    ready.set({ role, pool }, census.ready[mailbox] ?? 0);
    workers.set({ role, pool }, served.filter((name) => name === mailbox).length);
  }
  const unfinished = gauge("runs_unfinished", "Runs that have not ended.", "status");
  for (const status of ["queued", "running", "waiting"] as const)
    unfinished.set({ status }, census.unfinished[status] ?? 0);
  gauge("runs_set_aside", "Runs that wait for an operator after repeated errors.").set(census.setAside);
  gauge("feed_backlog_events", "Events that are not on the feed yet.").set(census.unpublishedEvents);
  return registry.metrics();
}
