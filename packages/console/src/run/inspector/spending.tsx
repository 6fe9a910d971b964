import { useMemo } from "preact/hooks";
import type { TokenUsage } from "#contracts";
import { costsOf } from "#diagnosis";
import type { Moment } from "../../history.ts";
import { hrefOf } from "../../shell/route.ts";
import { agentName, count, dollars, legible } from "../../ui/format.ts";
import { useThrottled } from "../../ui/load.ts";
import { Section } from "../../ui/parts.tsx";
import { gistOf, taskName } from "../describe.ts";

const SHOWN = 5;

type Cost = { name: string; href?: string; tokens: number; costUsd?: number };

function amountOf(usage: TokenUsage | undefined) {
  return { tokens: usage ? usage.inputTokens + usage.outputTokens : 0, costUsd: usage?.costUsd };
}

function Costliest({ title, costs }: { title: string; costs: Cost[] }) {
  const sorted = costs
    .filter(({ tokens }) => tokens > 0)
    .sort((a, b) => (b.costUsd ?? 0) - (a.costUsd ?? 0) || b.tokens - a.tokens);
  if (sorted.length === 0) return null;
  const isPriced = Boolean(sorted[0]?.costUsd);
  return (
    <table class="costs">
      <thead>
        <tr>
          <th class="line">
            {sorted.length > SHOWN ? `${title}, top ${SHOWN} of ${count(sorted.length)}` : title}
          </th>
          <th class="number">Tokens</th>
          {isPriced && <th class="number">Cost</th>}
        </tr>
      </thead>
      <tbody>
        {sorted.slice(0, SHOWN).map(({ name, href, tokens, costUsd = 0 }, index) => (
          <tr key={index}>
            <td class="line">{href ? <a href={href}>{legible(name)}</a> : name}</td>
            <td class="number">{count(tokens)}</td>
            {isPriced && <td class="number">{dollars(costUsd)}</td>}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function Spending({ history, run }: Moment) {
  // Counting folds the whole run, which is too slow for every frame of a long one.
  const seq = useThrottled(run.seq, 1000);
  const { tasks, requests, calls, children, inherited } = useMemo(
    () => costsOf(history.events.slice(0, seq)),
    [seq],
  );
  const eventAt = (at: number) => hrefOf(`runs/${run.runId}`, { at });
  return (
    <Section title="Where it went">
      {amountOf(run.usage).tokens === 0 && <p class="muted">No tokens are spent.</p>}
      {inherited && (
        <p class="muted">{`The original run had spent ${count(amountOf(inherited).tokens)} of these tokens.`}</p>
      )}
      {tasks.length > 1 && (
        <Costliest
          title="By task"
          costs={tasks.map(({ taskId, usage }) => ({ name: taskName(taskId), ...amountOf(usage) }))}
        />
      )}
      <Costliest
        title="By model call"
        costs={requests.map(({ seq, request, taskId, usage }) => ({
          name: `#${request} ${taskName(taskId)}`,
          href: eventAt(seq),
          ...amountOf(usage),
        }))}
      />
      <Costliest
        title="By tool result, estimated"
        costs={calls.map((call) => ({
          name: `${call.tool} ${gistOf(call.arguments)}`,
          href: eventAt(call.seq),
          tokens: call.resultTokens * call.timesSent,
        }))}
      />
      <Costliest
        title="By child run"
        costs={children.map(({ runId, agent, usage }) => ({
          name: agentName(agent),
          href: hrefOf(`runs/${runId}`),
          ...amountOf(usage),
        }))}
      />
      <small>Choose an event to look inside it.</small>
    </Section>
  );
}
