import { useRef } from "preact/hooks";
import { Outcome, RunStatus, type RunsQuery } from "#contracts";
import { useActiveAgents } from "../agents/choice.tsx";
import { type Route, setQuery } from "../shell/route.ts";
import { useKeys } from "../ui/keys.ts";
import { Switch } from "../ui/parts.tsx";
import { given } from "../ui/problems.ts";

const STATUSES = ["all", ...RunStatus.options, "sleeping"];

/** The address holds the whole search, so it outlasts a reload and can be shared. */
export function searchOf(query: Route["query"]): RunsQuery {
  const text = (name: string) => given(query[name] ?? "");
  const [, name, value] = /^(.+?)\s*=\s*(.+)$/.exec(text("label") ?? "") ?? [];
  return {
    // A label without its value is one more word to look for.
    q: given(`${query.q ?? ""} ${name ? "" : (query.label ?? "")}`),
    label: name && value ? { [name]: value } : undefined,
    status: RunStatus.safeParse(query.status).data,
    sleeping: query.status === "sleeping" || undefined,
    outcome: Outcome.safeParse(query.outcome).data,
    agentId: text("agentId"),
    userId: text("userId"),
    conversationId: text("conversationId"),
    from: text("from"),
    to: text("to"),
    after: query.after,
  };
}

const filter = (name: string, value: string | undefined) => setQuery({ [name]: value, after: undefined });

export function Filters({ query }: { query: Route["query"] }) {
  const search = useRef<HTMLInputElement>(null);
  useKeys({ "/": () => search.current?.focus() });
  const agentIds = new Set([
    ...(useActiveAgents() ?? []).map(({ id }) => id),
    ...(query.agentId ? [query.agentId] : []),
  ]);
  const bound = (name: string, label: string) => ({
    "aria-label": label,
    value: query[name] ?? "",
    onInput: ({ currentTarget }: { currentTarget: { value: string } }) => filter(name, currentTarget.value),
  });

  return (
    <search class="filters">
      <div>
        <input
          ref={search}
          {...bound("q", "Search")}
          class="grow"
          type="search"
          maxLength={200}
          placeholder="Words of a request, an id or a label"
        />
        <Switch
          label="Status"
          choices={STATUSES}
          chosen={query.status ?? "all"}
          onChoose={(chosen) => filter("status", chosen === "all" ? undefined : chosen)}
        />
      </div>
      <div>
        <select {...bound("outcome", "Outcome")}>
          <option value="">Any outcome</option>
          {Outcome.options.map((outcome) => (
            <option key={outcome}>{outcome}</option>
          ))}
        </select>
        <select {...bound("agentId", "Agent")}>
          <option value="">Any agent</option>
          {[...agentIds].map((id) => (
            <option key={id}>{id}</option>
          ))}
        </select>
        <input {...bound("userId", "User")} placeholder="User" />
        <input {...bound("conversationId", "Conversation")} placeholder="Conversation" />
        <input {...bound("label", "Label")} placeholder="label=value" />
        <label class="row muted">
          From <input {...bound("from", "From, in UTC")} type="date" />
        </label>
        <label class="row muted">
          To <input {...bound("to", "To, in UTC")} type="date" />
        </label>
      </div>
    </search>
  );
}
