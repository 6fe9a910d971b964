type Value = string | number | boolean | Uint8Array | null;

/** Each type's id in Postgres, and its size where that is fixed. */
const TYPES = {
  bool: { oid: 16, bytes: 1 },
  int: { oid: 23, bytes: 4 },
  float8: { oid: 701, bytes: 8 },
  bytea: { oid: 17, bytes: undefined },
  text: { oid: 25, bytes: undefined },
  json: { oid: 114, bytes: undefined },
};
type Type = keyof typeof TYPES;

/** How rows are sent: a few with a parameter for each value, which is fastest, or many with an array for each column. */
export type Form = number | "arrays";

/** Rows that a statement takes as parameters. */
export class Relation<Row extends Record<keyof Row, Value>> {
  readonly #name: string;
  readonly #columns: [keyof Row & string, Type][];

  constructor(name: string, columns: Record<keyof Row, Type>) {
    this.#name = name;
    this.#columns = Object.entries(columns) as [keyof Row & string, Type][];
  }

  /** Its part of a `with` clause. `next` gives the statement's next parameter. */
  define(form: Form, next: () => string): string {
    const names = this.#columns.map(([name]) => `"${name}"`).join();
    const parameters = (suffix = "") => this.#columns.map(([, type]) => `${next()}::${type}${suffix}`).join();
    return form === "arrays"
      ? `${this.#name}(${names}) as (select * from unnest(${parameters("[]")}))`
      : `${this.#name}(${names}) as not materialized (values ${Array.from({ length: form }, () => `(${parameters()})`).join()})`;
  }

  values(form: Form, rows: Row[]): Value[] {
    return form === "arrays"
      ? this.#columns.map(([name, type]) =>
          binaryArray(
            type,
            rows.map((row) => row[name]),
          ),
        )
      : rows.flatMap((row) => this.#columns.map(([name]) => row[name]));
  }
}

/** The driver sends an array as text, which both sides have to escape, and which doubles the size of bytes. */
function binaryArray(type: Type, values: Value[]): Buffer {
  const { oid, bytes } = TYPES[type];
  const sizes = values.map((value) => (value === null ? 0 : (bytes ?? Buffer.byteLength(value as string))));
  const array = Buffer.allocUnsafe(sizes.reduce((sum, size) => sum + 4 + size, 20));
  let at = 0;
  // One dimension, which may hold nulls; the element type; the length; the first index.
  for (const field of [1, 1, oid, values.length, 1]) at = array.writeInt32BE(field, at);
  let index = 0;
  for (const value of values) {
    const size = sizes[index++] ?? 0;
    at = array.writeInt32BE(value === null ? -1 : size, at);
    if (typeof value === "string") array.write(value, at);
    else if (typeof value === "boolean") array[at] = Number(value);
    else if (typeof value !== "number") array.set(value ?? [], at);
    else if (type === "int") array.writeInt32BE(value, at);
    else array.writeDoubleBE(value, at);
    at += size;
  }
  return array;
}
