/**
 * Times that callers give are epoch milliseconds in float8, which is exactly a JavaScript number. Times on the
 * database's clock are timestamptz. Text from users and models is json: text and jsonb refuse NUL.
 */
export const record = `
create table runs (
  id bigint generated always as identity primary key,
  created_at float8 not null,
  updated_at float8 not null,
  wake_at float8,
  offer_at float8,
  sweep_at float8,
  seq integer not null,
  offers integer not null default 0,
  failures integer not null default 0,
  finished boolean not null,
  needs_answer boolean not null,
  needs_resolution boolean not null,
  unpublished boolean not null default true,
  workspace_id text collate "C" not null,
  run_id text collate "C" not null,
  root_run_id text collate "C" not null,
  agent_id text not null,
  agent_version text not null,
  user_id text not null,
  conversation_id text,
  status text not null,
  workers text[] not null,
  head json not null,
  set_aside json,
  unique (run_id, workspace_id)
) with (fillfactor = 70, autovacuum_vacuum_scale_factor = 0.01);

-- No index names a column that a step changes, so a step rewrites the row in its page and touches no index.
-- The condition is always true, and keeps this index for the listing that names it. Else a statement that was
-- planned while the table was small may look for one run by reading through its whole workspace.
create index runs_by_workspace on runs (workspace_id, id) where id > 0;
create index runs_by_root on runs (root_run_id);
create index runs_by_user on runs (user_id, id);
create index runs_by_conversation on runs (conversation_id, id) where conversation_id is not null;
create index runs_unfinished on runs (workspace_id, id) where not finished;
create index runs_needing_answer on runs (workspace_id, id) where needs_answer;
create index runs_needing_resolution on runs (workspace_id, id) where needs_resolution;
create index runs_to_sweep on runs (sweep_at) where sweep_at is not null;
create index runs_unpublished on runs (id) where unpublished;

-- No foreign key: its check would run for every event, and only the statement that moves a run's row adds any.
create table events (
  run bigint not null,
  at float8 not null,
  seq integer not null,
  version smallint not null,
  type text not null,
  id text not null,
  caused_by text,
  data json not null,
  primary key (run, seq)
);

create table tombstones (
  run bigint not null unique,
  purged_at timestamptz not null default now(),
  workspace_id text collate "C" not null,
  run_id text collate "C" not null,
  primary key (workspace_id, run_id)
);

create function refuse_change() returns trigger language plpgsql as $$
begin
  if tg_op = 'DELETE' then
    if not exists (select from deleted where not exists (select from surety.tombstones where run = deleted.run)) then
      return null;
    end if;
  end if;
  raise restrict_violation using message = 'Events are immutable. Use surety purge to remove finished runs.';
end $$;

create trigger immutable before update or truncate on events execute function refuse_change();
create trigger purged_only after delete on events referencing old table as deleted execute function refuse_change();

create table snapshots (
  run bigint not null references runs on delete cascade,
  reducer_version integer not null,
  seq integer not null,
  state json not null,
  primary key (run, reducer_version)
);

create table feed (
  run bigint primary key references runs on delete cascade,
  marked_at timestamptz not null default now(),
  published integer not null,
  rewind_to integer
) with (fillfactor = 70);
create index feed_rewinding on feed (run) where rewind_to is not null;

create table tickets (
  queued_at timestamptz not null,
  acquired_at timestamptz,
  released_at timestamptz,
  seq integer not null,
  workspace_id text collate "C" not null,
  run_id text collate "C" not null,
  lock_id text not null,
  resource text not null,
  lock json not null,
  primary key (run_id, workspace_id, seq)
);
create index tickets_queued on tickets (resource, workspace_id, queued_at) where released_at is null;
create index tickets_of_folder on tickets (workspace_id, released_at) where resource = 'folder';

create table artifacts (
  uploaded_at timestamptz,
  bytes integer not null,
  deflated boolean not null,
  workspace_id text collate "C" not null,
  sha256 bytea not null,
  media_type text not null,
  name text,
  content bytea not null,
  primary key (sha256, workspace_id)
);
alter table artifacts alter content set storage external;
create index artifacts_uploaded on artifacts (uploaded_at) where uploaded_at is not null;

create table run_artifacts (
  run bigint not null,
  sha256 bytea not null,
  primary key (sha256, run)
);
create index run_artifacts_by_run on run_artifacts (run);

create table memories (
  position bigint generated always as identity,
  at float8 not null,
  workspace_id text collate "C" not null,
  id text not null,
  user_id text not null,
  run_id text collate "C" not null,
  call_id text not null,
  text_sha256 bytea not null,
  text json not null,
  terms tsvector not null,
  primary key (workspace_id, id),
  unique (workspace_id, user_id, text_sha256)
);
create index memories_by_age on memories (workspace_id, at, position);

create table agent_versions (
  position bigint generated always as identity,
  retired boolean not null default false,
  id text not null,
  version text not null,
  definition json not null,
  pins json not null,
  primary key (id, version)
);

create table active_agents (
  id text primary key,
  version text not null,
  foreign key (id, version) references agent_versions
);

create table agent_changes (
  position bigint generated always as identity primary key,
  at timestamptz not null default now(),
  id text not null,
  version text not null,
  action text not null,
  by text not null
);

create table workspaces (
  created_at timestamptz not null default now(),
  id text collate "C" primary key
);

create table keys (
  position bigint generated always as identity,
  created_at float8 not null,
  expires_at float8,
  revoked_at timestamptz,
  id text primary key,
  sha256 text not null unique,
  workspace_id text collate "C" not null,
  name text not null,
  user_id text not null,
  scopes text[] not null,
  run_id text collate "C",
  minted_by text
);
create index keys_by_workspace on keys (workspace_id);
create index keys_expiring on keys (expires_at) where run_id is not null;

create table workers (
  beat_at timestamptz not null,
  steady_since timestamptz not null,
  id text primary key,
  mailboxes text[] not null
) with (fillfactor = 50);

create table permits (
  granted_at timestamptz not null,
  expires_at timestamptz not null,
  tokens float8 not null,
  released boolean not null default false,
  id text primary key,
  model text not null,
  worker text not null
);
create index permits_by_age on permits (granted_at);
`;
