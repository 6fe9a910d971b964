import type { ErrorObject, ValidateFunction } from "ajv";

/**
 * Undefined if format 1 can hold the data. Else the words, such as ` with "colour"`, that say which part it can't.
 * `name` is `agent`, or an event's `type@version`.
 */
export type Misfit = (name: string, data: unknown) => string | undefined;

let loading: Promise<Misfit> | undefined;

/**
 * Judges by the schemas that the first release shipped, so whatever was added since is refused without anyone
 * having to list it. They are loaded only by a process whose database is still in that format.
 */
export function formatOne(): Promise<Misfit> {
  loading ??= load();
  return loading;
}

async function load(): Promise<Misfit> {
  const { Ajv2020 } = await import("ajv/dist/2020.js");
  const file = await import("./format-1.json", { with: { type: "json" } });
  const schemas: Record<string, object> = file.default;
  const ajv = new Ajv2020({ strict: false, validateFormats: false, validateSchema: false, verbose: true });
  const validators = new Map<string, ValidateFunction>();

  return (name, data) => {
    const schema = schemas[name];
    if (!schema) return "";
    const fits = validators.get(name) ?? ajv.compile(schema);
    validators.set(name, fits);
    return fits(data) ? undefined : describe(fits.errors ?? []);
  };
}

/** Every branch of a union reports an error. An unknown field says the most. */
function describe(errors: ErrorObject[]): string {
  const error = errors.find(({ keyword }) => keyword === "additionalProperties") ?? errors[0];
  const { instancePath = "", params, data } = error ?? {};
  const unknownField: unknown = params?.additionalProperty;
  const path = [...instancePath.split("/"), unknownField].filter(Boolean).join(".");
  return typeof data === "string" ? ` with ${path} "${data.slice(0, 100)}"` : ` with "${path}"`;
}
