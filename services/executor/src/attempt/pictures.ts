import type { Artifact, ArtifactRef, Evidence } from "#contracts";
import { MAX_IMAGE_BYTES, typeForModel } from "#runtime";

const MAX_PICTURES = 4;

/** The pictures that a call has stored as evidence, each under the type that its bytes have. */
export function picturesAmong(evidence: Evidence[], stored: Artifact[]): ArtifactRef[] | undefined {
  const pictures = stored.flatMap(({ ref, content }) => {
    const isOffered =
      ref.mediaType.startsWith("image/") && evidence.some(({ artifact }) => artifact.sha256 === ref.sha256);
    const mediaType = isOffered && ref.bytes <= MAX_IMAGE_BYTES ? typeForModel(content) : undefined;
    return mediaType?.startsWith("image/") ? { ...ref, mediaType } : [];
  });
  return pictures.length > 0 ? pictures.slice(0, MAX_PICTURES) : undefined;
}
