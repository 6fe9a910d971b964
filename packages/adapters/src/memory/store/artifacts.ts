import type { Artifact } from "#contracts";
import type { Artifacts } from "#runtime";
import { throughJson } from "./json.ts";

const copyOf = ({ ref, content }: Artifact): Artifact => ({
  ref: throughJson(ref),
  content: new Uint8Array(content),
});

export function memoryArtifacts() {
  const stored = new Map<string, Artifact>();

  const keepArtifact = (workspaceId: string, artifact: Artifact) => {
    const name = `${workspaceId}/${artifact.ref.sha256}`;
    if (!stored.has(name)) stored.set(name, copyOf(artifact));
  };

  const artifacts: Artifacts = {
    async put(workspaceId, artifact) {
      keepArtifact(workspaceId, artifact);
    },
    async get(workspaceId, sha256) {
      const artifact = stored.get(`${workspaceId}/${sha256}`);
      return artifact && copyOf(artifact);
    },
    async open(workspaceId, sha256) {
      const artifact = await artifacts.get(workspaceId, sha256);
      if (!artifact) return undefined;
      return {
        ref: artifact.ref,
        async *read(fromByte) {
          yield artifact.content.subarray(fromByte);
        },
      };
    },
    async size(workspaceId, sha256) {
      return stored.get(`${workspaceId}/${sha256}`)?.content.length;
    },
  };
  return { artifacts, keepArtifact };
}
