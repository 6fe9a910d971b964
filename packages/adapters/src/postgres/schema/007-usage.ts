/**
 * A commit only notes which of its events cost something, in a table without an index, and `usage.ts` adds them up
 * later. A trigger takes the note, so what the first release writes during an upgrade is counted too.
 */
export const usage = `
create table uncounted (
  run bigint not null,
  from_seq integer not null,
  to_seq integer not null
);

-- A row sums up the day, week or month that starts on "day". "only_user" is set while a user's or a label's row has
-- one user's runs alone, so that she can be taken out of it after her runs are gone.
create table usage (
  runs bigint not null,
  input_tokens bigint not null,
  output_tokens bigint not null,
  cost_usd float8 not null,
  day date not null,
  span text collate "C" not null,
  is_eval boolean not null,
  dimension text collate "C" not null,
  workspace_id text collate "C" not null,
  key text collate "C" not null,
  only_user text,
  primary key (dimension, workspace_id, span, day, key, is_eval)
) with (fillfactor = 90);

-- Purged runs of which NATS may still hold messages.
create table leftovers (
  updated_at float8 not null,
  workspace_id text collate "C" not null,
  run_id text collate "C" not null,
  primary key (workspace_id, run_id)
);

create function note_uncounted() returns trigger language plpgsql as $$
begin
  insert into surety.uncounted values (new.run, new.seq, new.seq);
  return null;
end $$;

-- This locks out the writers, so the next statement notes exactly the events that the trigger won't.
create trigger note_uncounted after insert on events for each row
  when (new.type in ('run.accepted', 'model.responded', 'model.failed')) execute function note_uncounted();
insert into uncounted select id, 1, seq from runs;
`;
