import { z } from "zod";
import {
  BASELINE,
  defineTool,
  INSPECT,
  type Inspection,
  SURVEY,
  type Survey,
  type Tool,
  type ToolContext,
  type ToolDefinition,
  toolOutput,
  waitForSignal,
} from "#contracts";
import type { Folders } from "#folders";
import type { Outside } from "./outside.ts";
import type { Process } from "./process.ts";

const Arguments = z.object({
  ms: z.int().default(0),
  timeoutMs: z.int().optional(),
  /** The outside world refuses it, and does nothing. */
  refused: z.boolean().optional(),
  /** For a probe: the try, counted from 1, from which on it finds what it looks for. */
  passesAt: z.int().optional(),
  name: z.string().optional(),
  /** For a probe: it ends its process, each time. */
  exits: z.boolean().optional(),
});
type Arguments = z.infer<typeof Arguments>;

/** Longer than a lease, so that slow work on a healthy worker can be told from a silent worker's. */
export const TOOL_TIMEOUT_MS = 9_000;

/** Deriving a schema is slow, so it is done once. Each process then gives the tool its own behaviour. */
const outline = (name: string, traits: Partial<ToolDefinition<Arguments>>) =>
  defineTool({
    name,
    description: "",
    input: Arguments,
    timeoutMs: ({ timeoutMs = TOOL_TIMEOUT_MS }) => timeoutMs,
    run() {},
    ...traits,
  });

const lookup = outline("lookup", { effect: "read", retry: { attempts: 2 } });
const probe = outline("probe", { effect: "read" });
const upsert = outline("upsert", { effect: "idempotent", retry: { attempts: 2 } });
const charge = outline("charge", { effect: "write" });
const send = outline("send", { effect: "write" });
const refund = outline("refund", { effect: "write", approval: true });
const job = outline("job", { effect: "write" });
const trackedJob = outline("tracked_job", { effect: "write" });
const edit = outline("edit", { effect: "write", folder: "write", confined: true });

/** One tool for each way that an interruption is handled. `onEdit` hears of each write to the folder. */
export function toolsOf(
  process: Process,
  outside: Outside,
  onEdit: (context: ToolContext) => void,
): Tool<Arguments>[] {
  const write =
    (honoursKeys: boolean) =>
    ({ ms, refused }: Arguments, context: ToolContext) =>
      outside.request(process, context.signal, ms, () => {
        if (refused) return toolOutput({ status: "error", text: "Refused." });
        outside.apply(context, { honoursKeys });
        return "Done.";
      });

  const endOfJob = ({ idempotencyKey }: ToolContext) =>
    waitForSignal({ name: idempotencyKey, timeoutSeconds: 8 });
  const startJob = (args: Arguments, context: ToolContext) =>
    write(false)(args, context).then(() => endOfJob(context));

  return [
    { ...job, run: startJob },
    {
      ...trackedJob,
      run: startJob,
      reconcile: (_, context) =>
        outside.request(process, context.signal, 10, () =>
          outside.hasSeen(context.idempotencyKey) ? endOfJob(context) : { status: "not_done" as const },
        ),
    },
    { ...lookup, run: ({ ms }, { signal }) => outside.request(process, signal, ms, () => "Found.") },
    {
      ...probe,
      run({ ms, name, passesAt = 1, exits }, { signal, runId }) {
        if (exits) process.after(ms / 2, () => process.end("exits in a tool"));
        return outside.request(process, signal, ms, () => outside.probe(`${runId}/${name}`) >= passesAt);
      },
    },
    { ...upsert, run: write(true) },
    {
      ...charge,
      run: write(false),
      reconcile: (_, { signal, idempotencyKey }) =>
        outside.request(process, signal, 10, () => ({
          status: outside.hasSeen(idempotencyKey) ? "done" : "not_done",
        })),
    },
    { ...send, run: write(false) },
    { ...refund, run: write(false) },
    {
      ...edit,
      run({ ms }, context) {
        onEdit(context);
        return outside.request(process, context.signal, ms, () => "Edited.");
      },
    },
  ];
}

const folderTool = (name: string, facts: (guards: unknown[]) => Record<string, unknown>) =>
  defineTool({
    name,
    description: "",
    input: z.object({ guards: z.array(z.unknown()).default([]) }),
    effect: "read",
    folder: "read",
    timeoutMs: TOOL_TIMEOUT_MS,
    run: ({ guards }) => toolOutput({ text: "Nothing has changed.", facts: facts(guards) }),
  });

const untouched = { snapshot: "same", changedFiles: 0, disturbed: [], strays: [], deliverables: [] };

/** A folder without files. Runs take its locks and baselines as they would a real one's. */
export const EMPTY_FOLDERS: Folders = {
  tools: [
    folderTool(SURVEY, () => ({ alwaysProtected: ["surety.config.ts"] }) satisfies Survey),
    folderTool(BASELINE, () => ({ snapshot: "same" })),
    folderTool(
      INSPECT,
      (guards) => ({ ...untouched, violations: guards.map(() => []) }) satisfies Inspection,
    ),
  ],
  dirOf: () => "/nowhere",
  inCleanRoom: (shell) => shell,
  secretsOf: () => [],
  workSoFar: async () => ({}),
  rebuild: async () => {},
  volumeId: async () => "volume",
  close: async () => {},
  restoreWork: async () => {},
  marker: async () => "volume",
  sweep: async () => {},
};
