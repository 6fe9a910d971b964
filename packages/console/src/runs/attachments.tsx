import { useRef, useState } from "preact/hooks";
import { messageOf, textIn } from "#base";
import { type ArtifactRef, MAX_ARTIFACT_BYTES } from "#contracts";
import { useSession } from "../shell/session.ts";
import { Cell, useCell } from "../ui/cell.ts";
import { Problem } from "../ui/form.tsx";
import { legible, size } from "../ui/format.ts";

/** The files on their way to the gateway. They go on while the person is on another page. */
export const uploading = new Cell<File[]>([]);

/** A browser goes by the name alone: it has no type for source code, and takes `.ts` for video. */
async function mediaTypeOf(file: File): Promise<string> {
  if (/^(text|image)\/|json|pdf/.test(file.type)) return file.type;
  const start = new Uint8Array(await file.slice(0, 8000).arrayBuffer());
  return textIn(start) === undefined ? file.type || "application/octet-stream" : "text/plain";
}

type Props = { files: ArtifactRef[]; change: (edit: (files: ArtifactRef[]) => ArtifactRef[]) => void };

/** A file is uploaded when it is picked, so that a draft can keep it. */
export function Attachments({ files, change }: Props) {
  const { client } = useSession();
  const picker = useRef<HTMLInputElement>(null);
  const [failure, setFailure] = useState<string>();

  async function upload(file: File) {
    if (file.size > MAX_ARTIFACT_BYTES)
      return setFailure(`${file.name} is larger than ${size(MAX_ARTIFACT_BYTES)}. Split it.`);
    try {
      const stored = await client.artifacts.upload(file, {
        mediaType: await mediaTypeOf(file),
        name: file.name,
      });
      change((before) => [...before, stored]);
    } catch (error) {
      setFailure(`${file.name} was not attached. ${messageOf(error)}`);
    }
  }

  async function uploadAll(picked: File[]) {
    setFailure(undefined);
    uploading.value = [...uploading.value, ...picked];
    for (const file of picked) {
      await upload(file);
      uploading.value = uploading.value.filter((other) => other !== file);
    }
  }

  return (
    <fieldset class="field">
      <legend>Attachments</legend>
      {files.map(({ name = "", bytes }, index) => (
        <div key={index} class="row">
          <span class="line">{legible(name)}</span>
          <small>{size(bytes)}</small>
          <button
            type="button"
            class="quiet"
            aria-label={`Remove ${name}`}
            onClick={() => change((before) => before.toSpliced(index, 1))}
          >
            ×
          </button>
        </div>
      ))}
      {useCell(uploading).map(({ name }, index) => (
        <div key={`new ${index}`} class="row">
          <span class="line">{legible(name)}</span>
          <small>uploading…</small>
        </div>
      ))}
      {failure && (
        <p class="notice bad" role="alert">
          {legible(failure)}
        </p>
      )}
      <Problem of="attachments" />
      <div class="row">
        <button type="button" name="attachments" onClick={() => picker.current?.click()}>
          Attach files
        </button>
      </div>
      <input
        ref={picker}
        type="file"
        multiple
        hidden
        onChange={({ currentTarget }) => {
          void uploadAll([...(currentTarget.files ?? [])]);
          currentTarget.value = "";
        }}
      />
    </fieldset>
  );
}
