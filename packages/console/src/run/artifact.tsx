import { useEffect, useMemo, useState } from "preact/hooks";
import { textIn } from "#base";
import { type ArtifactRef, artifactsOf, type Evidence, type MessageBlock, textOf } from "#contracts";
import { useSession } from "../shell/session.ts";
import { Diff } from "../ui/diff.tsx";
import { indented, legible, size } from "../ui/format.ts";
import { useLoad } from "../ui/load.ts";
import { Fold } from "../ui/parts.tsx";
import { Loaded } from "../ui/states.tsx";
import { Code, Prose } from "../ui/text.tsx";

/** SVG is absent on purpose: opened from its blob address, it would run as a page of this origin. */
const PICTURE = /^image\/(png|jpeg|gif|webp)$/;

/** The blob has no type that a browser would open, whatever the artifact claims to be. */
export function save(content: Uint8Array | string, name: string): void {
  const blob = new Blob([content as BlobPart], { type: "application/octet-stream" });
  const link = Object.assign(document.createElement("a"), {
    href: URL.createObjectURL(blob),
    download: name,
  });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

function Picture({ bytes, artifact }: { bytes: Uint8Array; artifact: ArtifactRef }) {
  const [isBroken, setBroken] = useState(false);
  const url = useMemo(
    () => URL.createObjectURL(new Blob([bytes as BlobPart], { type: artifact.mediaType })),
    [bytes],
  );
  useEffect(() => () => URL.revokeObjectURL(url), [url]);
  if (isBroken) return <p class="muted">This is not the picture that its media type claims.</p>;
  return <img src={url} alt={artifact.name ?? "Picture"} onError={() => setBroken(true)} />;
}

function Preview({ bytes, artifact }: { bytes: Uint8Array; artifact: ArtifactRef }) {
  const { mediaType } = artifact;
  const text = useMemo(() => {
    const decoded = PICTURE.test(mediaType) ? undefined : textIn(bytes, mediaType);
    return decoded && mediaType.includes("json") ? indented(decoded) : decoded;
  }, [bytes]);
  if (PICTURE.test(mediaType)) return <Picture bytes={bytes} artifact={artifact} />;
  if (!text)
    return <p class="muted">{text === "" ? "It is empty." : "It is not text. Download it to open it."}</p>;
  return /diff|patch/.test(mediaType) ? <Diff text={text} /> : <Code text={text} />;
}

export function ArtifactView({ artifact }: { artifact: ArtifactRef }) {
  const { client } = useSession();
  const { sha256, mediaType, name } = artifact;
  const content = useLoad(() => client.artifacts.download(sha256), [sha256]);
  return (
    <Loaded from={content}>
      {(bytes) => (
        <figure>
          <Preview bytes={bytes} artifact={artifact} />
          <figcaption>
            <span
              class="line"
              title={sha256}
            >{`${mediaType} · ${size(bytes.length)} · sha256 ${sha256.slice(0, 12)}`}</span>
            <button type="button" class="link" onClick={() => save(bytes, name ?? sha256)}>
              Download
            </button>
          </figcaption>
        </figure>
      )}
    </Loaded>
  );
}

export function Files({ of }: { of: readonly ArtifactRef[] }) {
  return of.map((artifact, index) => (
    <Fold
      key={`${index} ${artifact.sha256}`}
      summary={
        <>
          <span class="line">{legible(artifact.name ?? artifact.mediaType)}</span>
          <span class="muted">{size(artifact.bytes)}</span>
        </>
      }
    >
      <ArtifactView artifact={artifact} />
    </Fold>
  ));
}

export function EvidenceList({ of = [] }: { of: readonly Evidence[] | undefined }) {
  return of.map(({ kind, uri, summary, artifact }, index) => (
    <Fold
      key={`${index} ${artifact.sha256}`}
      summary={
        <>
          <span class="tag">{kind}</span>
          <span class="line" title={legible(uri)}>
            {legible(summary)}
          </span>
        </>
      }
    >
      <ArtifactView artifact={artifact} />
    </Fold>
  ));
}

export function Blocks({ of }: { of: readonly MessageBlock[] }) {
  const text = textOf(of);
  return (
    <>
      {text && <Prose text={text} />}
      <Files of={artifactsOf(of)} />
    </>
  );
}
