import { describeIssues, SuretyError } from "#base";
import {
  downcast,
  eventSchemas,
  type Format,
  FormatError,
  NEWEST_FORMAT,
  type PublishedAgent,
  type RunEvent,
  type StoredEvent,
  withoutOmittable,
} from "#contracts";
import type { Store } from "../ports/index.ts";
import { formatOne } from "./released.ts";

type HasFormat = Pick<Store, "format">;

/** Call it where a feature is asked for, before anything is stored. `feature` begins the message. */
export async function requireFormat(store: HasFormat, needed: Format, feature: string): Promise<void> {
  if ((await store.format()) < needed) throw new FormatError(feature, needed);
}

/** The first release would load such an agent, and pass over the settings that it doesn't know. */
export async function admitAgent(store: HasFormat, { id, definition, pins }: PublishedAgent): Promise<void> {
  if ((await store.format()) === NEWEST_FORMAT) return;
  const misfit = await formatOne();
  const part = misfit("agent", asJson(definition)) ?? misfit("pins", asJson(pins));
  if (part !== undefined) throw new FormatError(`Agent "${id}"${part}`);
}

/** Every event passes through here on its way to the log. */
export class WriteGate {
  readonly #store: HasFormat;
  /** A format only rises, so this one is safe to write however long ago it was read. */
  #known: Format | undefined;

  constructor(store: HasFormat) {
    this.#store = store;
  }

  /** The events as the database's format holds them. Throws if one is invalid, or if the format can't hold it. */
  async admit(events: RunEvent[]): Promise<StoredEvent[]> {
    events.forEach(validate);
    this.#known ??= await this.#store.format();
    if (this.#known === NEWEST_FORMAT) return events;

    const misfit = await formatOne();
    const misfitOf = ({ type, version, data }: StoredEvent) => misfit(`${type}@${version}`, asJson(data));
    const unchanged = (event: RunEvent) => misfitOf(event) === undefined;
    if (events.every(unchanged)) return events;

    // Only what format 1 lacks is worth a query: the upgrade may have been finished since.
    this.#known = await this.#store.format();
    if (this.#known === NEWEST_FORMAT) return events;
    return events.map((event) => {
      const data = withoutOmittable(eventSchemas[event.type], asJson(event.data));
      const stored = downcast({ ...event, data });
      const part = misfitOf(stored);
      if (part !== undefined) throw new FormatError(`The event ${event.type}${part}`);
      return stored;
    });
  }
}

function validate({ type, data }: RunEvent): void {
  const schema = eventSchemas[type];
  if (!schema) throw invalid(type, "there is no such type");
  if (schema.safeParse(data).success) return;
  // What counts is what would be stored, and JSON leaves out a field that is undefined.
  const { error } = schema.safeParse(asJson(data), { reportInput: true });
  if (error) throw invalid(type, describeIssues(error.issues));
}

const invalid = (type: string, problem: string) =>
  new SuretyError("invalid_event", `The event ${type} was not stored: ${problem}.`);

const asJson = (data: unknown): unknown => JSON.parse(JSON.stringify(data ?? null));
