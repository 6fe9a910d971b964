/** Requests that wait for a model, and what is known of its provider. Times are on the database's clock. */
export const modelQueue = `
create table model_queue (
  position bigint generated always as identity,
  turn bigint not null,
  patient_until float8 not null,
  tokens float8 not null,
  seq integer not null,
  id text primary key,
  model text not null,
  workspace_id text collate "C" not null,
  run_id text collate "C" not null,
  limits json not null
);
create index model_queue_in_order on model_queue (model, turn, position);
create index model_queue_by_workspace on model_queue (model, workspace_id, turn);

create table outages (model text primary key, outage json not null);

-- For a permit that was granted from the queue.
alter table permits add workspace_id text collate "C", add run_id text collate "C", add seq integer;
`;
