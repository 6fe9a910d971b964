export const fleet = `
-- Artifacts whose content is in S3. postgres/objects.ts says how these tables keep the two in step.
create table objects (url text collate "C" primary key, uploading_since timestamptz default now());
create table object_removals (url text collate "C" primary key);

alter table artifacts add object text collate "C" constraint object_is_stored references objects;
create index artifacts_by_object on artifacts (object) where object is not null;

-- The volume that has each workspace's folder.
create table folders (workspace_id text collate "C" primary key, volume text not null);
`;
