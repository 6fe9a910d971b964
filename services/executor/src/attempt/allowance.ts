import {
  type ArtifactRef,
  MAX_ARTIFACT_BYTES,
  type Tool,
  type ToolContext,
  type ToolResult,
} from "#contracts";
import { isRuntimeTool } from "#runtime";

const MAX_BYTES_IN_ALL = 2 * MAX_ARTIFACT_BYTES;
const MAX_ARTIFACTS = 1_000;
const MIB = 2 ** 20;
const NOT_KEPT =
  `[Content that this call stored was not kept: a call may store ${MAX_ARTIFACTS} artifacts, of ` +
  `${MAX_ARTIFACT_BYTES / MIB} MiB each and ${MAX_BYTES_IN_ALL / MIB} MiB in all. That undid nothing that the call did.]`;

export type Allowance = {
  /** What the tool is given. */
  context: ToolContext;
  /** Tells the model, where something was not kept. */
  noted(result: ToolResult): ToolResult;
};

/**
 * Bounds what a tool stores, since all of it must go into one commit. A note stands in for what is too
 * much. An error would make a failure of a call whose effect has happened, and invite a repeat.
 */
export function allowanceFor(tool: Tool, context: ToolContext): Allowance {
  let [count, bytes] = [0, 0];
  let note: ArtifactRef | undefined;
  const store: ToolContext["store"] = (content, about) => {
    const size = Buffer.byteLength(content);
    const fits = size <= MAX_ARTIFACT_BYTES && bytes + size <= MAX_BYTES_IN_ALL && count < MAX_ARTIFACTS;
    // The runtime's own tools have bounds of their own, and refuse what is past them.
    if (!fits && !isRuntimeTool(tool.name))
      return (note ??= context.store(NOT_KEPT, { mediaType: "text/plain" }));
    count += 1;
    bytes += size;
    return context.store(content, about);
  };
  return {
    context: { ...context, store },
    noted: (result) => (note ? { ...result, observation: `${result.observation}\n${NOT_KEPT}` } : result),
  };
}
