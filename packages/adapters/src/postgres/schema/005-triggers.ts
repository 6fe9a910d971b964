export const triggers = `
create table schedules (
  wake_at float8,
  from_config boolean not null,
  workspace_id text collate "C" not null,
  id text collate "C" not null,
  revision text not null,
  user_id text not null,
  uploads text[] not null,
  schedule json not null,
  primary key (workspace_id, id)
);
create index schedules_waking on schedules (wake_at) where wake_at is not null;

create table webhooks (
  position bigint generated always as identity,
  created_at float8 not null,
  id text collate "C" primary key,
  workspace_id text collate "C" not null,
  url text not null,
  events text[] not null,
  secret text not null,
  previous json
);
create index webhooks_by_workspace on webhooks (workspace_id);

-- No foreign key to the webhook: deleting one would hold up, or fail, the commits that deliver to it.
create table deliveries (
  position bigint generated always as identity,
  run bigint not null references runs on delete cascade,
  created_at float8 not null,
  next_attempt_at float8,
  seq integer not null,
  attempts integer not null default 0,
  failures integer not null default 0,
  webhook_id text collate "C" not null,
  id text not null,
  run_id text collate "C" not null,
  event text not null,
  status text not null default 'pending',
  last_attempt json,
  primary key (webhook_id, id)
);
create index deliveries_by_age on deliveries (webhook_id, position);
create index deliveries_by_run on deliveries (run);
create index deliveries_pending on deliveries (webhook_id, next_attempt_at) where next_attempt_at is not null;
`;
