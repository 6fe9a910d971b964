import type { AgentRef } from "#contracts";
import { useSession } from "../shell/session.ts";
import type { FieldProps } from "../ui/draft.ts";
import { Field } from "../ui/form.tsx";
import { agentName } from "../ui/format.ts";
import { useLoad } from "../ui/load.ts";

export function useActiveAgents(): AgentRef[] | undefined {
  const { client } = useSession();
  return useLoad(() => client.agents.active(), [client]).value;
}

/** For a form's `fieldsAtFault`. */
export const AGENT_FAULTS = { unknown_agent: "agentId" };

type Props = { otherwise: string; field: FieldProps };

/** The operator chooses among all versions. Where the config has a loader of its own, the name is typed. */
export function AgentChoice({ otherwise, field }: Props) {
  const { client, me } = useSession();
  const { value: agents, error } = useLoad(async () => {
    if (me.operator) return (await client.agents.list()).filter(({ retired }) => !retired);
    return (await client.agents.active()).map((agent) => ({ ...agent, active: true }));
  }, [client]);
  return (
    <Field label="Agent" name={field.name}>
      {error ? (
        <input {...field} placeholder={`${otherwise}, or id@version`} />
      ) : (
        <select {...field}>
          <option value="">{otherwise}</option>
          {agents?.map((agent) => (
            <option key={agentName(agent)} value={agentName(agent)}>
              {`${agentName(agent)}${agent.active ? " (active)" : ""}`}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

export function chosenAgent(name: string): { agentId?: string; agentVersion?: string } {
  const [agentId, agentVersion] = name.trim().split("@");
  return agentId ? { agentId, agentVersion } : {};
}
