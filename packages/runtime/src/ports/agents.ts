import { canonicalJson } from "#base";
import type { AgentRef, PublishedAgent, RunKey } from "#contracts";

export type AgentVersion = PublishedAgent & { active: boolean; retired: boolean };

export type AgentChange = AgentRef & {
  action: "published" | "activated" | "retired";
  by: string;
  at: number;
};

/** Definitions as data. A version's content never changes, and a retired one stays readable for audits. */
export interface AgentStore {
  /** Publishing the same content again changes nothing, unless it brings a retired version back. */
  publish(agent: PublishedAgent, by: string): Promise<"published" | "unchanged" | "other_content">;
  /** With `ifNone`, an existing pointer stays where it is. */
  activate(
    agent: AgentRef,
    by: string,
    options?: { ifNone?: boolean },
  ): Promise<"activated" | "unchanged" | "missing">;
  /**
   * Refused while unfinished runs use the version, also one that is being accepted at this moment.
   * Retiring the active version leaves the agent without one.
   */
  retire(agent: AgentRef, by: string): Promise<"retired" | "missing" | { usedBy: RunKey[] }>;
  /** Its unfinished runs, oldest first, up to MAX_NAMED_RUNS. */
  usedBy(agent: AgentRef): Promise<RunKey[]>;
  find(agent: AgentRef): Promise<AgentVersion | undefined>;
  activeVersion(agentId: string): Promise<string | undefined>;
  /** Oldest first. */
  list(agentId?: string): Promise<AgentVersion[]>;
  changes(agentId?: string): Promise<AgentChange[]>;
}

export const MAX_NAMED_RUNS = 100;

export function isSameContent(a: PublishedAgent, b: PublishedAgent): boolean {
  return canonicalJson([a.definition, a.pins]) === canonicalJson([b.definition, b.pins]);
}
