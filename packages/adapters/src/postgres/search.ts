import { type Expression, sql } from "#kysely";
import type { RunFilter } from "#runtime";
import { labelTerms, spellingsOf } from "../store/search.ts";
import type { Db } from "./database.ts";

/** The conditions on `runs` that a filter's text, labels and outcome make. */
export function searchConditions({
  text,
  labels,
  without,
  outcome,
}: Omit<RunFilter, "limit">): Expression<boolean>[] {
  const words = text === undefined ? [] : spellingsOf(text);
  if (text !== undefined && words.length === 0) return [sql.lit(false)];
  const terms = [
    ...words.map((spellings) => `(${spellings.map((start) => `${quoted(start)}:*`).join(" | ")})`),
    ...labelTerms(labels).map(quoted),
  ];
  const wanted = [
    ...(terms.length > 0 ? [sql`terms @@ ${terms.join(" & ")}::tsquery`] : []),
    ...(outcome ? [sql`outcome = ${outcome}`] : []),
  ];
  // As a subquery for each row, so that the planner can't choose to gather every labelled run first.
  const others = labelTerms(without).map(
    (term) =>
      sql<boolean>`(select terms @@ ${quoted(term)}::tsquery from run_search where run = id) is not true`,
  );
  if (wanted.length === 0) return others;
  return [sql<boolean>`id in (select run from run_search where ${sql.join(wanted, sql` and `)})`, ...others];
}

const quoted = (term: string) => `'${term.replace(/['\\]/g, "$&$&")}'`;

export async function reindexRun(transaction: Db, id: string): Promise<void> {
  await sql`
    insert into run_search select run, outcome, terms from run_search_source where run = ${id}
    on conflict (run) do update set outcome = excluded.outcome, terms = excluded.terms`.execute(transaction);
}
