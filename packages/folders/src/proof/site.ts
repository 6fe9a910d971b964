import { join } from "node:path";
import type { Mount, Tool, ToolContext } from "#contracts";
import type { Placed, Room } from "../room/room.ts";
import type { Seed } from "../room/seed.ts";
import type { Snapshot } from "../snapshot/snapshot.ts";
import type { Suite } from "../suite/suite.ts";
import type { RunFiles } from "../volume.ts";

/** All that stays the same while one check is proved. */
export type Site = {
  files: RunFiles;
  context: ToolContext;
  /** The real path of the run's folder. */
  root: string;
  baseline: Snapshot;
  seed: Seed;
  /** Absent where the tests are not protected. */
  suite?: Suite;
  shell: Tool;
  command: string;
  timeoutMs: number;
  /** Tells one round's builds from another's. Only a check that others follow has to keep its own. */
  round: string;
  isFollowed: boolean;
  excused: string[];
  heldOut: Placed[];
  setup?: { shell: Tool; command: string };
};

/** A sandbox shows the room at the folder's own path. Any other shell works in the room where it lies. */
export function contextIn(
  { context, root }: Site,
  shell: Tool,
  room: Room,
  prelude = "",
  more: Mount[] = [],
): ToolContext {
  const mounts = [...room.mounts.map((mount) => ({ ...mount, to: join(root, mount.to) })), ...more];
  return {
    ...context,
    dir: shell.sandboxed ? context.dir : room.dir,
    folder: { ...context.folder, room: { dir: room.dir, mounts, prelude } },
  };
}
