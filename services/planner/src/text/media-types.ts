import type { ArtifactRef } from "#contracts";

export function isImage({ mediaType }: ArtifactRef): boolean {
  return /^image\/(png|jpeg|gif|webp)\b/i.test(mediaType);
}

export function isText({ mediaType }: ArtifactRef): boolean {
  return /^text\/|[/+-](json|ndjson|xml|yaml|toml|javascript|sql|sh)\b/i.test(mediaType);
}
