import { createHash, randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type FolderRules, isToolOutput, type Tool, type ToolContext } from "#contracts";
import { freshFolder, writeFolder } from "../../../test/support/fresh.ts";

type Setting = {
  files?: Record<string, string | Buffer>;
  rules?: Partial<FolderRules>;
  secrets?: Record<string, string>;
  dir?: string;
};

/** Calls tools as the executor does for one task, in a folder of its own. */
export function task(
  tools: Tool | Tool[],
  { files = {}, rules, secrets = {}, dir = freshFolder() }: Setting = {},
) {
  const seen = new Map<string, string>();
  const artifacts = new Map<string, Buffer>();
  const runId = randomUUID();
  const put = (path: string, content: string | Buffer) => writeFolder(dir, { [path]: content });
  writeFolder(dir, files);

  async function call(name: string, args: unknown, overrides: Partial<ToolContext> = {}) {
    const tool = [tools].flat().find((candidate) => candidate.name === name);
    if (!tool) throw new Error(`no tool ${name}`);
    const output = await tool.run(tool.input.parse(args), {
      workspaceId: "default",
      userId: "user",
      runId,
      callId: "c1",
      idempotencyKey: "key-1",
      signal: new AbortController().signal,
      dir,
      folder: { seenHash: (path) => seen.get(path), guards: [], foreign: [], hidden: [], ...rules },
      secret: (secret) => secrets[secret] ?? "",
      store(content, about) {
        const sha256 = createHash("sha256").update(content).digest("hex");
        artifacts.set(sha256, Buffer.from(content));
        return { sha256, bytes: Buffer.byteLength(content), ...about };
      },
      ...overrides,
    });
    if (!isToolOutput(output)) throw new Error("expected a ToolOutput");
    for (const [path, hash] of Object.entries(output.seen ?? {})) seen.set(path, hash);
    const proof = artifacts.get(output.evidence?.[0]?.artifact.sha256 ?? "");
    return { status: "ok", ...output, proof };
  }
  return { dir, call, put, read: (path: string) => readFileSync(join(dir, path), "utf8") };
}
