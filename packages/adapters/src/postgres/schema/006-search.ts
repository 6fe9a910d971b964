/**
 * Triggers keep `run_search`, so it also has the runs that the first release accepts during an upgrade. It is apart
 * from `runs`, whose rows every step rewrites. `store/search.ts` cuts a query into the same words.
 */
export const search = String.raw`
create table run_search (
  run bigint primary key,
  outcome text,
  terms tsvector not null
) with (fillfactor = 90);

-- The operators of json refuse a whole document in which any string has NUL or half a character.
create function readable(document json) returns json language sql immutable as $$
  select case when strpos(document::text, '\u') = 0 then document
    else regexp_replace(document::text, '(\\\\)|\\u(?:0000|d[89a-f]..)', '\1', 'g')::json end
$$;

create function search_terms(run_id text, head json, accepted json) returns tsvector language plpgsql immutable as $$
declare
  labels json := head -> 'labels';
  request text := string_agg(block ->> 'text', ' ') from json_array_elements(surety.readable(accepted) -> 'request') block;
  words text := concat_ws(' ',
    run_id, head ->> 'userId', head ->> 'conversationId', head #>> '{agent,id}',
    (select string_agg(value, ' ') from json_each_text(labels)), left(coalesce(request, head ->> 'title'), 20000));
begin
  words := lower(words collate "C");
  if octet_length(words) > length(words) then
    words := regexp_replace(words, '[\u0e00-\u0eff\u3040-\u9fff\uac00-\ud7af]+', ' \& ', 'g');
    words := regexp_replace(words, '[\u0e00-\u0eff\u3040-\u9fff\uac00-\ud7af]', '\& \&', 'g');
    words := regexp_replace(words, '[\u0080-\u00bf\u2000-\u206f\u3000-\u3004\uff00-\uff0f\uff1a-\uff20]', ' ', 'g');
  end if;
  return array_to_tsvector(array(
    select left(word, 100) from regexp_split_to_table(words, '[\u0001-/:-\u0060{-\u007f]+') word where word <> ''
    union all select '=' || key || '=' || value from json_each_text(labels)));
end $$;

create view run_search_source as
  select id as run, readable(head) ->> 'outcome' as outcome,
    search_terms(run_id, readable(head), (select data from events where run = runs.id and seq = 1)) as terms, finished
  from runs;

-- Without the setting, a plan that was made while the tables were small would go on reading all of them.
create function index_run() returns trigger language plpgsql set enable_seqscan = off as $$
begin
  if tg_op = 'INSERT' then
    insert into surety.run_search values (new.id, surety.readable(new.head) ->> 'outcome', surety.search_terms(
      new.run_id, surety.readable(new.head), (select data from surety.events where run = new.id and seq = 1)));
  else
    update surety.run_search set outcome = surety.readable(new.head) ->> 'outcome' where run = new.id;
  end if;
  return null;
end $$;

-- Finished runs no longer change, so they are read before the first trigger locks out the writers.
insert into run_search select run, outcome, terms from run_search_source where finished;
create index run_search_by_terms on run_search using gin (terms) with (gin_pending_list_limit = 256);

create trigger index_accepted after insert on runs for each row execute function index_run();
create trigger index_finished after update of finished on runs for each row
  when (new.finished <> old.finished) execute function index_run();

insert into run_search select run, outcome, terms from run_search_source source
  where not exists (select from run_search where run = source.run);
delete from run_search where not exists (select from runs where id = run);
alter table run_search add foreign key (run) references runs on delete cascade;
analyze run_search;
`;
