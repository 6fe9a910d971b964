/** A database that the first release made is in format 1, until its upgrade is finished. */
export const format = `
create table format (number integer not null);
create unique index format_is_one_row on format ((true));
insert into format values (1);

-- To the first release this code means an outage, so it waits, and counts no failure against a run.
create function refuse_older_release() returns trigger language plpgsql as $$
begin
  raise insufficient_privilege using message = 'The database is in the format of a newer Surety. Upgrade this one';
end $$;
`;
