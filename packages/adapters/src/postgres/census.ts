import { sql } from "#kysely";
import type { Census } from "#runtime";
import type { Db } from "./database.ts";

/** Reads only runs that are unfinished or not yet on the feed, so history costs it nothing. */
export async function census(db: Db): Promise<Census> {
  const { rows } = await sql<Census>`
    with live as (select status, head, set_aside from runs where not finished)
    select
      (select coalesce(json_object_agg(key, items), '{}') from (
        select key, sum(value::int) as items from live, json_each_text(head -> 'ready')
        where set_aside is null group by key) mailboxes) as ready,
      (select coalesce(json_object_agg(status, runs), '{}') from (
        select status, count(*) as runs from live group by status) statuses) as unfinished,
      (select count(set_aside)::float8 from live) as set_aside,
      (select coalesce(sum(seq - coalesce((select published from feed where run = id), 0)), 0)::float8
        from runs where unpublished) as unpublished_events`.execute(db);
  return rows[0] as Census;
}
