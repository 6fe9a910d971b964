import { brief } from "#base";
import type { Model, ModelError } from "#contracts";

const MAX_NAMED = 10;
const UNKNOWN_MODEL =
  /model.{0,120}(not.(found|exist|available|supported)|deprecated|decommissioned|retired|shut down)|(unknown|invalid|no such|not a valid).model/i;

/** Where the provider doesn't know the model, the error goes on to name those that it offers. */
export async function withOfferedModels(
  model: Model,
  error: ModelError,
  signal: AbortSignal,
): Promise<ModelError> {
  const { code, status, message } = error;
  if (code !== "invalid_request" || !(status === 404 || UNKNOWN_MODEL.test(message))) return error;
  const today = new Date().toISOString().slice(0, 10);
  const offered = ((await model.listModels?.(signal)) ?? [])
    .filter(({ shutdownDate }) => !shutdownDate || shutdownDate > today)
    .map(({ id }) => id);
  if (offered.length === 0 || offered.includes(model.id)) return error;

  const named = nearestFirst(offered, model.id).slice(0, MAX_NAMED);
  const more = offered.length > named.length ? `, and ${offered.length - named.length} more` : "";
  const names = brief(named.join(", ").replace(/\p{Cc}/gu, " "), 320);
  return { ...error, message: `${message} The endpoint offers: ${names}${more}.` };
}

/** The model's own family first, and within it the highest version. */
function nearestFirst(ids: string[], wanted: string): string[] {
  const familyOf = (id: string) => id.toLowerCase().replace(/\d[\d.]*/g, "0");
  const family = familyOf(wanted);
  function sharedLength(id: string): number {
    const other = familyOf(id);
    let length = 0;
    while (length < family.length && other[length] === family[length]) length++;
    return length;
  }
  return ids.toSorted(
    (a, b) => sharedLength(b) - sharedLength(a) || b.localeCompare(a, "en", { numeric: true }),
  );
}
