import { isUtf8 } from "node:buffer";
import { basename } from "node:path";
import { getMimeType } from "hono/utils/mime";
import { ulid } from "ulid";
import { z } from "zod";
import { parseUserData, SuretyError, textIn } from "#base";
import { type AuditTerms, type Clause, MAX_ARTIFACT_BYTES, RunInput, SuccessContract } from "#contracts";
import { readDocument, readNamedFile } from "./files.ts";
import type { AgentName } from "./flags.ts";
import { readHeldOut } from "./held-out.ts";

export type RequestFlags = {
  check?: string[];
  failsFirst?: boolean;
  heldOut?: string;
  protect?: string[];
  contract?: string;
  attach?: string[];
  context?: string;
  allowTestChanges?: boolean;
  allowFindings?: string[];
  reviewFindings?: boolean;
  maxCost?: number;
  agent?: AgentName;
  conversation?: string;
  label?: Record<string, string>;
};

export type Attachment = { content: Uint8Array; mediaType: string; name: string };

/** All that `surety run` is to send, read and checked before anything starts. */
export function readRequest(request: string, flags: RequestFlags) {
  const runId = ulid();
  const input = parseUserData(
    RunInput,
    {
      request,
      agentId: flags.agent?.id,
      agentVersion: flags.agent?.version,
      conversationId: flags.conversation,
      labels: flags.label,
      context:
        flags.context === undefined ? undefined : readDocument(z.unknown(), flags.context, ["context"]),
      budget: flags.maxCost === undefined ? undefined : { maxCostUsd: flags.maxCost },
      contract: contractOf(flags),
    },
    "run",
  );
  return {
    input: { ...input, runId },
    attachments: (flags.attach ?? []).map(readAttachment),
    heldOut: flags.heldOut === undefined ? [] : readHeldOut(flags.heldOut),
  };
}

function contractOf(flags: RequestFlags): SuccessContract {
  const { contract: file, check = [], failsFirst, protect, allowTestChanges } = flags;
  if (failsFirst && check.length === 0)
    throw new SuretyError(
      "invalid_input",
      "--fails-first applies to each --check, and there is none. Add one.",
    );
  const written = file === undefined ? {} : readContract(file);
  const acceptance = [...(written.acceptance ?? [])];
  const isTaken = (id: string) => acceptance.some((clause) => typeof clause !== "string" && clause.id === id);
  let number = 1;
  for (const run of check) {
    while (isTaken(`check-${number}`)) number++;
    acceptance.push({ id: `check-${number}`, check: { kind: "command", run }, failsFirst } satisfies Clause);
  }
  return {
    ...written,
    acceptance,
    protect: protect ? [...(written.protect ?? []), ...protect] : written.protect,
    allowTestChanges: allowTestChanges ?? written.allowTestChanges,
    audit: auditOf(flags, written.audit),
  };
}

function auditOf(
  { allowFindings, reviewFindings }: RequestFlags,
  written?: AuditTerms,
): AuditTerms | undefined {
  if (!allowFindings && !reviewFindings) return written;
  const allow = [...(written?.allow ?? []), ...(allowFindings ?? []).map((path) => ({ path }))];
  return { allow, review: reviewFindings ?? written?.review };
}

/** An empty file would let the run complete with nothing checked. */
function readContract(file: string): SuccessContract {
  const contract = readDocument(SuccessContract, file);
  if (Object.keys(contract).length > 0) return contract;
  throw new SuretyError(
    "invalid_input",
    `${file} is empty. Write a contract in it, or leave out --contract.`,
  );
}

function readAttachment(path: string): Attachment {
  const content = readNamedFile(path, MAX_ARTIFACT_BYTES);
  const byName = getMimeType(path.toLowerCase());
  // The content decides first: by its name, TypeScript would be a video.
  const isText = textIn(content) !== undefined && byName !== "application/pdf";
  const textType = isUtf8(content) ? "text/plain; charset=utf-8" : "text/plain";
  const mediaType = isText ? textType : (byName ?? "application/octet-stream");
  return { content, mediaType, name: basename(path) };
}
