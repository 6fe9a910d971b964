/**
 * JSON of whatever a program made. JSON.stringify would throw on a BigInt or a circle, and would silently
 * make `{}` of a Map, a Set or an Error, and null of NaN.
 */
export function toJson(value: unknown, ofText = (text: string) => text): string | undefined {
  const ancestors: { original: unknown; shown: unknown }[] = [];
  return JSON.stringify(value, function (this: unknown, _, original: unknown) {
    while (ancestors.length > 0 && ancestors.at(-1)?.shown !== this) ancestors.pop();
    if (ancestors.some((ancestor) => ancestor.original === original)) return "[circular]";
    const shown = plainFormOf(original);
    if (typeof shown === "object" && shown !== null) ancestors.push({ original, shown });
    return typeof shown === "string" ? ofText(shown) : shown;
  });
}

/** The same as data. */
export function toPlain(value: unknown): unknown {
  const json = toJson(value);
  return json === undefined ? undefined : JSON.parse(json);
}

function plainFormOf(value: unknown): unknown {
  if (typeof value === "bigint" || typeof value === "symbol") return String(value);
  if (typeof value === "number") return Number.isFinite(value) ? value : String(value);
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  if ([Object.prototype, null].includes(Object.getPrototypeOf(value))) return value;

  if (value instanceof Set) return [...value];
  if (value instanceof Map)
    return [...value.keys()].every((key) => typeof key === "string") ? Object.fromEntries(value) : [...value];
  if (value instanceof Headers || value instanceof URLSearchParams) return [...value];
  if (value instanceof Response) return { status: value.status, statusText: value.statusText };
  if (value instanceof RegExp) return String(value);
  if (value instanceof Error) {
    // The objects on an HTTP client's error hold its request, with the credentials.
    const details = Object.entries(value).filter(([, inner]) => typeof inner !== "object");
    return { name: value.name, message: value.message, ...Object.fromEntries(details), cause: value.cause };
  }
  // An iterator has no class of its own, only a tag. Reading it would use it up, and might never end.
  const tag: unknown = Reflect.get(value, Symbol.toStringTag);
  const kind = typeof tag === "string" ? tag : value.constructor?.name || "Object";
  return kind === "Object" || Object.keys(value).length > 0 ? value : `[${kind}]`;
}
