import type { Tool, Workspace } from "#contracts";
import type { Folders } from "#folders";
import type { Runtime, Secrets } from "#runtime";
import type { OpenTools } from "./open-tools.ts";

/** What every stage of a call can draw on. */
export type Executor = {
  runtime: Runtime;
  slots: number;
  /** The config's tools, granted to the agent or not. */
  tools: readonly Tool[];
  open: OpenTools;
  /** The tools whose last call here ended at once. */
  quick: WeakSet<Tool>;
  secrets: Secrets;
  workspaces: Record<string, Workspace>;
  folders: Folders;
  /** Absolute paths that no tool may reach. */
  hidden: readonly string[];
  /** The id of its data folder's volume. */
  volume: string;
  markerOf(workspaceId: string): Promise<string>;
};
