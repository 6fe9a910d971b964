import { parseUserData, SuretyError } from "#base";
import { ArtifactRef, MAX_ARTIFACT_BYTES, MediaType, UploadQuery } from "#contracts";
import { artifactOf, type Runtime } from "#runtime";
import { type Caller, isToken } from "../callers/callers.ts";
import { holderOf } from "../chat/participant.ts";
import { latestTurns } from "../chat/read.ts";
import { tooLarge } from "../commands/submit.ts";
import { readBody } from "../http/body.ts";
import { route, runOf } from "../http/route.ts";
import { isUserFacing } from "../watch/user-facing.ts";
import { currentView, rowOf } from "../watch/view.ts";

const BYTES = "application/octet-stream";

const UploadType = MediaType.refine(
  (type) => !/^multipart\//i.test(type),
  "send the file itself as the body, not a form",
);

export const artifactRoutes = [
  route({
    name: "uploadArtifact",
    summary: "Store the body, to attach it to a run. Content-Type gives its media type, and is not multipart",
    method: "post",
    path: "/v1/artifacts",
    access: ["submit"],
    query: UploadQuery,
    reads: "bytes",
    replies: { 201: { description: "The reference to attach.", json: ArtifactRef } },
    async handle({ http, runtime, uploads, caller, query: { name } }) {
      const mediaType = parseUserData(UploadType, http.req.header("content-type") ?? BYTES, "Content-Type");
      const leave = uploads.enter(caller.id, caller.limits.uploadsAtOnce);
      try {
        const refusal = () =>
          tooLarge("artifact", MAX_ARTIFACT_BYTES, "Split it, or give the agent a tool to fetch it.");
        const artifact = artifactOf(await readBody(http.req.raw, MAX_ARTIFACT_BYTES, refusal), {
          mediaType,
          name,
        });
        await runtime.store.artifacts.put(caller.workspaceId, artifact);
        return http.json(artifact.ref, 201, { location: `/v1/artifacts/${artifact.ref.sha256}` });
      } finally {
        leave();
      }
    },
  }),

  route({
    name: "downloadArtifact",
    summary: "Download an attachment, a deliverable or evidence",
    method: "get",
    path: "/v1/artifacts/{sha256}",
    access: ["read"],
    tokens: ["run", "conversation"],
    replies: {
      200: {
        description: `The content, as a download that no browser runs: plain text, JSON and pictures under their own type, and the rest as ${BYTES}.`,
        other: "*/*",
      },
    },
    async handle({ http, runtime, caller, params: { sha256 } }) {
      const visible = !isToken(caller) || (await isDeliveredTo(runtime, caller, sha256));
      const artifact = visible && (await runtime.store.artifacts.open(caller.workspaceId, sha256));
      if (!artifact)
        throw new SuretyError("unknown_artifact", `There is no artifact ${sha256} in this workspace.`);
      const headers = { ...inertHeaders(artifact.ref), "content-length": String(artifact.ref.bytes) };
      if (http.req.method === "HEAD") return http.body(null, 200, headers);
      return http.body(await streamOf(artifact.read()), 200, headers);
    },
  }),
];

/** Waits for the first chunk, because after the status is sent an outage can only cut the connection. */
async function streamOf(content: AsyncIterable<Uint8Array>): Promise<ReadableStream<Uint8Array>> {
  const chunks = content[Symbol.asyncIterator]();
  let first: IteratorResult<Uint8Array> | undefined = await chunks.next();
  return new ReadableStream<Uint8Array>(
    {
      async pull(controller) {
        const next = first ?? (await chunks.next());
        first = undefined;
        if (next.done) controller.close();
        else controller.enqueue(next.value);
      },
      async cancel() {
        await chunks.return?.();
      },
    },
    { highWaterMark: 0 },
  );
}

const TURNS_WITH_DOWNLOADS = 100;

async function isDeliveredTo(runtime: Runtime, token: Caller, sha256: string): Promise<boolean> {
  const holder = holderOf(token);
  const rows = holder ? await latestTurns(runtime, holder, TURNS_WITH_DOWNLOADS) : [];
  if (token.runId) rows.push(await rowOf(runtime, runOf(token, { runId: token.runId })));
  for (const row of rows) if (isUserFacing(await currentView(runtime, row), sha256)) return true;
  return false;
}

/** Types that no browser executes, as a page, a script or a style. */
const INERT =
  /^(text\/(plain|csv|markdown|x-diff)|application\/json|image\/(png|jpeg|gif|webp))(; ?charset=[\w-]+)?$/i;

/** A model or a stranger wrote the content, and the console shares this origin. */
function inertHeaders({ mediaType, name, sha256 }: ArtifactRef): Record<string, string> {
  const fileName = [...Buffer.from(name?.split(/[/\\]/).at(-1) || sha256)]
    .map((byte) => String.fromCharCode(byte).replace(/[^\w.-]/, `%${byte.toString(16).padStart(2, "0")}`))
    .join("");
  return {
    "content-type": INERT.test(mediaType) ? mediaType : BYTES,
    "content-disposition": `attachment; filename*=UTF-8''${fileName}`,
    "content-security-policy": "sandbox; default-src 'none'",
    "x-content-type-options": "nosniff",
  };
}
