import type { AgentView } from "#contracts";
import { hrefOf, type Route, setQuery } from "../shell/route.ts";
import { useSession } from "../shell/session.ts";
import { Confirm } from "../ui/confirm.tsx";
import { Diff } from "../ui/diff.tsx";
import { agentName, counted, legible } from "../ui/format.ts";
import { useLoad } from "../ui/load.ts";
import { Ago, Badge, Section } from "../ui/parts.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { Code, Prose } from "../ui/text.tsx";
import { useTitle } from "../ui/title.ts";
import { definitionText, differenceOf } from "./difference.ts";

type Props = { agentId: string | undefined; query: Route["query"] };

export function AgentsPage(props: Props) {
  useTitle("Agents");
  return (
    <main class="page">
      <header>
        <h1>Agents</h1>
      </header>
      {useSession().me.operator ? (
        <Catalog {...props} />
      ) : (
        <Empty title="Agents are the operator's">
          <p>All workspaces share them. Sign in with the operator's key to see and activate versions.</p>
        </Empty>
      )}
    </main>
  );
}

function Catalog({ agentId, query }: Props) {
  const { client } = useSession();
  return (
    <Loaded from={useLoad(() => client.agents.list(), [client], { everyMs: 10_000 })}>
      {(all) => {
        const ids = [...new Set(all.map(({ id }) => id))];
        const versionsOf = (id: string | undefined) => all.filter((agent) => agent.id === id).reverse();
        const versions = versionsOf(agentId ?? ids[0]);
        const shown = query.version
          ? versions.find(({ version }) => version === query.version)
          : (versions.find(({ active }) => active) ?? versions[0]);
        if (!shown && versions[0]) {
          return (
            <Empty title={legible(`${versions[0].id} has no version “${query.version}”`)}>
              <a href={hrefOf(`agents/${versions[0].id}`)}>See its versions</a>
            </Empty>
          );
        }
        if (!shown) {
          return (
            <Empty title={agentId ? "No such agent is published" : "No agent is published"}>
              <p>
                Define it in the config, then run <code>surety agents publish</code>.
              </p>
            </Empty>
          );
        }
        return (
          <div class="catalog">
            <nav aria-label="Agents and versions">
              {ids.map((id) => (
                <div key={id}>
                  <a class="row" href={hrefOf(`agents/${id}`)}>
                    <strong class="line grow">{id}</strong>
                    <small>{counted(versionsOf(id).length, "version")}</small>
                  </a>
                  {id === shown.id &&
                    versions.map((agent) => (
                      <VersionLink key={agent.version} agent={agent} isShown={agent === shown} />
                    ))}
                </div>
              ))}
            </nav>
            <Version agent={shown} versions={versions} against={query.against} />
          </div>
        );
      }}
    </Loaded>
  );
}

function VersionLink({
  agent: { id, version, active, retired },
  isShown,
}: {
  agent: AgentView;
  isShown: boolean;
}) {
  return (
    <a
      class="row version"
      href={hrefOf(`agents/${id}`, { version })}
      aria-current={isShown ? "page" : undefined}
    >
      <code class="line grow">{version}</code>
      {(active || retired) && <Badge of={active ? "active" : "retired"} />}
    </a>
  );
}

function Version({
  agent,
  versions,
  against,
}: {
  agent: AgentView;
  versions: AgentView[];
  against?: string;
}) {
  const { client } = useSession();
  const others = versions.filter((other) => other !== agent);
  // What activating it would change, or else what it changed.
  const base =
    others.find(({ version }) => version === against) ??
    others.find(({ active }) => active) ??
    versions[versions.indexOf(agent) + 1] ??
    others.at(-1);
  const difference = base && differenceOf(base, agent);
  return (
    <div>
      <header class="row">
        <h2 class="line grow">{agentName(agent)}</h2>
        <a href={hrefOf("runs", { agentId: agent.id })}>Its runs</a>
        {!agent.active && !agent.retired && (
          <Confirm
            verb="Activate"
            question={`Activate ${agentName(agent)}?`}
            tone="primary"
            onConfirm={() => client.agents.activate(agent)}
          >
            New runs in every workspace get this version. Runs under way keep theirs.
          </Confirm>
        )}
      </header>
      {agent.definition.description && <Prose text={agent.definition.description} />}
      {base && (
        <Section
          title="Differences"
          aside={
            <label class="row muted">
              from
              <select
                value={base.version}
                onChange={(event) => setQuery({ against: event.currentTarget.value })}
              >
                {others.map(({ version, active }) => (
                  <option key={version} value={version}>{`${version}${active ? " (active)" : ""}`}</option>
                ))}
              </select>
            </label>
          }
        >
          {difference ? <Diff text={difference} /> : <p class="muted">The two are the same.</p>}
        </Section>
      )}
      <Section title="Definition">
        <Code text={definitionText(agent)} />
      </Section>
      <Changes agentId={agent.id} />
    </div>
  );
}

function Changes({ agentId }: { agentId: string }) {
  const { client } = useSession();
  return (
    <Section title="History">
      <Loaded from={useLoad(() => client.agents.changes(agentId), [agentId], { everyMs: 10_000 })}>
        {(changes) =>
          changes.toReversed().map(({ action, version, by, at }, index) => (
            <div key={index} class="row">
              <span class="line grow">
                <code>{version}</code> {action} by {legible(by)}
              </span>
              <small>
                <Ago at={at} />
              </small>
            </div>
          ))
        }
      </Loaded>
    </Section>
  );
}
