import { isOutdated } from "#contracts";
import type { UnparsedEvent } from "#runtime";
import { current } from "../current.ts";

/** Keeps a message far from NATS's payload limit. A larger event is fetched from the gateway. */
const MAX_DATA_BYTES = 256 * 1024;

/** The event as a structured CloudEvent, with the extensions `sequence` and `dataref`. */
export function cloudEventOf(event: UnparsedEvent): Buffer {
  const { id, workspaceId, runId, seq, type, at } = event;
  const attributes = JSON.stringify({
    specversion: "1.0",
    id,
    source: `/workspaces/${workspaceId}/runs/${runId}`,
    type: `surety.${type}`,
    subject: runId,
    time: new Date(at).toISOString(),
    datacontenttype: "application/json",
    // The extension compares as text.
    sequence: String(seq).padStart(10, "0"),
  });
  const whole = Buffer.from(withField(attributes, "data", jsonOf(event)));
  if (whole.length <= MAX_DATA_BYTES) return whole;
  return Buffer.from(withField(attributes, "dataref", JSON.stringify(`/v1/runs/${runId}/events/${seq}`)));
}

function jsonOf({ id, workspaceId, runId, seq, version, at, causedBy, type, json }: UnparsedEvent): string {
  const envelope = { id, workspaceId, runId, seq, version, at, causedBy, type };
  return isOutdated(envelope)
    ? JSON.stringify(current({ ...envelope, data: JSON.parse(json) }))
    : withField(JSON.stringify(envelope), "data", json);
}

/** Both `object` and `value` are JSON already. */
function withField(object: string, name: string, value: string): string {
  return `${object.slice(0, -1)},"${name}":${value}}`;
}
