import { isSafeNumber, parse } from "lossless-json";
import pg from "pg";
import { MAX_NESTING, nestsDeeperThan } from "#base";

const MAX_ROWS = 1000;

export type Statement = { query: string; params?: unknown[] };
export type Rows = {
  command: string;
  rowCount: number;
  rows: Record<string, unknown>[];
  /** Their order, where a row doesn't show it: an object puts a key such as "2024" first. */
  columns?: string[];
  /** The statement returned more than `rows`. */
  cut?: true;
};

/** What the statements of a call may still keep. */
export type Room = { chars: number };

type Texts = (string | null)[];

/**
 * Counts every row, and keeps the first. Those are parsed afterwards, because an error in the driver's
 * listener would end the process.
 */
export async function execute(
  client: pg.Client,
  { query, params = [] }: Statement,
  room: Room,
): Promise<Rows> {
  const types = { getTypeParser: () => String };
  const config = { text: query, values: params, rowMode: "array", queryMode: "extended", types };
  const kept: Texts[] = [];
  let count = 0;
  const { command, rowCount, fields } = await new Promise<pg.QueryResult>((resolve, reject) => {
    client
      .query(new pg.Query<Texts>(config))
      .on("row", (row, result) => {
        if (count++ > kept.length || kept.length === MAX_ROWS) return;
        const chars = JSON.stringify([row, result?.fields.map((field) => field.name)]).length;
        if (chars > room.chars) return;
        room.chars -= chars;
        kept.push(row);
      })
      .on("error", reject)
      .on("end", resolve);
  });
  const names = distinct(fields.map((field) => field.name));
  const rows = kept.map((row) =>
    Object.fromEntries(
      fields.map(({ dataTypeID }, index) => [names[index], valueOf(dataTypeID, row[index])]),
    ),
  );
  const isReordered = Object.keys(rows[0] ?? {}).some((name, index) => name !== names[index]);
  return {
    command,
    rowCount: rowCount ?? count,
    rows,
    ...(isReordered && { columns: names }),
    ...(count > kept.length && { cut: true }),
  };
}

/** A join may give two columns one name, and an object would keep only the last. */
function distinct(names: string[]): string[] {
  return names.map((name, index) => (names.indexOf(name) === index ? name : `${name}:${index + 1}`));
}

const { BOOL, INT2, INT4, INT8, FLOAT4, FLOAT8, JSON: JSON_TEXT, JSONB } = pg.types.builtins;
const ARRAYS_OF_PLAIN_VALUES = [1000, 1005, 1007, 1009, 1015, 2951];

/** What JSON can't hold exactly stays as Postgres wrote it: a Date would shift with our time zone. */
function valueOf(type: number, text: string | null = null): unknown {
  if (text === null) return null;
  if ([INT2, INT4, INT8].includes(type)) return Number.isSafeInteger(+text) ? +text : text;
  if ([FLOAT4, FLOAT8].includes(type)) return Number.isFinite(+text) ? +text : text;
  if ([JSON_TEXT, JSONB].includes(type)) return documentIn(text);
  return [BOOL, ...ARRAYS_OF_PLAIN_VALUES].includes(type) ? pg.types.getTypeParser(type)(text) : text;
}

/** A document that nests too deeply or repeats a key stays text. */
function documentIn(text: string): unknown {
  try {
    const document = parse(text, null, (number) => (isSafeNumber(number) ? +number : number));
    return nestsDeeperThan(MAX_NESTING, document) ? text : document;
  } catch {
    return text;
  }
}
