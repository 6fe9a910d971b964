SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

CREATE SCHEMA surety;

CREATE FUNCTION surety.index_run() RETURNS trigger
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    AS $$
begin
  if tg_op = 'INSERT' then
    insert into surety.run_search values (new.id, surety.readable(new.head) ->> 'outcome', surety.search_terms(
      new.run_id, surety.readable(new.head), (select data from surety.events where run = new.id and seq = 1)));
  else
    update surety.run_search set outcome = surety.readable(new.head) ->> 'outcome' where run = new.id;
  end if;
  return null;
end $$;

CREATE FUNCTION surety.note_uncounted() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
begin
  insert into surety.uncounted values (new.run, new.seq, new.seq);
  return null;
end $$;

CREATE FUNCTION surety.readable(document json) RETURNS json
    LANGUAGE sql IMMUTABLE
    AS $$
  select case when strpos(document::text, '\u') = 0 then document
    else regexp_replace(document::text, '(\\\\)|\\u(?:0000|d[89a-f]..)', '\1', 'g')::json end
$$;

CREATE FUNCTION surety.refuse_change() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
begin
  if tg_op = 'DELETE' then
    if not exists (select from deleted where not exists (select from surety.tombstones where run = deleted.run)) then
      return null;
    end if;
  end if;
  raise restrict_violation using message = 'Events are immutable. Use surety purge to remove finished runs.';
end $$;

CREATE FUNCTION surety.refuse_older_release() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
begin
  raise insufficient_privilege using message = 'The database is in the format of a newer Surety. Upgrade this one';
end $$;

CREATE FUNCTION surety.search_terms(run_id text, head json, accepted json) RETURNS tsvector
    LANGUAGE plpgsql IMMUTABLE
    AS $$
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

SET default_tablespace = '';

SET default_table_access_method = heap;

CREATE TABLE surety.active_agents (
    id text NOT NULL,
    version text NOT NULL
);

CREATE TABLE surety.agent_changes (
    "position" bigint NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL,
    id text NOT NULL,
    version text NOT NULL,
    action text NOT NULL,
    by text NOT NULL
);

ALTER TABLE surety.agent_changes ALTER COLUMN "position" ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME surety.agent_changes_position_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE surety.agent_versions (
    "position" bigint NOT NULL,
    retired boolean DEFAULT false NOT NULL,
    id text NOT NULL,
    version text NOT NULL,
    definition json NOT NULL,
    pins json NOT NULL
);

ALTER TABLE surety.agent_versions ALTER COLUMN "position" ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME surety.agent_versions_position_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE surety.artifacts (
    uploaded_at timestamp with time zone,
    bytes integer NOT NULL,
    deflated boolean NOT NULL,
    workspace_id text NOT NULL COLLATE pg_catalog."C",
    sha256 bytea NOT NULL,
    media_type text NOT NULL,
    name text,
    content bytea NOT NULL,
    object text COLLATE pg_catalog."C"
);
ALTER TABLE ONLY surety.artifacts ALTER COLUMN content SET STORAGE EXTERNAL;

CREATE TABLE surety.deliveries (
    "position" bigint NOT NULL,
    run bigint NOT NULL,
    created_at double precision NOT NULL,
    next_attempt_at double precision,
    seq integer NOT NULL,
    attempts integer DEFAULT 0 NOT NULL,
    failures integer DEFAULT 0 NOT NULL,
    webhook_id text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL,
    run_id text NOT NULL COLLATE pg_catalog."C",
    event text NOT NULL,
    status text DEFAULT 'pending'::text NOT NULL,
    last_attempt json
);

ALTER TABLE surety.deliveries ALTER COLUMN "position" ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME surety.deliveries_position_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE surety.events (
    run bigint NOT NULL,
    at double precision NOT NULL,
    seq integer NOT NULL,
    version smallint NOT NULL,
    type text NOT NULL,
    id text NOT NULL,
    caused_by text,
    data json NOT NULL
);

CREATE TABLE surety.feed (
    run bigint NOT NULL,
    marked_at timestamp with time zone DEFAULT now() NOT NULL,
    published integer NOT NULL,
    rewind_to integer
)
WITH (fillfactor='70');

CREATE TABLE surety.folders (
    workspace_id text NOT NULL COLLATE pg_catalog."C",
    volume text NOT NULL
);

CREATE TABLE surety.format (
    number integer NOT NULL
);

CREATE TABLE surety.keys (
    "position" bigint NOT NULL,
    created_at double precision NOT NULL,
    expires_at double precision,
    revoked_at timestamp with time zone,
    id text NOT NULL,
    sha256 text NOT NULL,
    workspace_id text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL,
    user_id text NOT NULL,
    scopes text[] NOT NULL,
    run_id text COLLATE pg_catalog."C",
    minted_by text,
    conversation json
);

ALTER TABLE surety.keys ALTER COLUMN "position" ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME surety.keys_position_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE surety.leftovers (
    updated_at double precision NOT NULL,
    workspace_id text NOT NULL COLLATE pg_catalog."C",
    run_id text NOT NULL COLLATE pg_catalog."C"
);

CREATE TABLE surety.memories (
    "position" bigint NOT NULL,
    at double precision NOT NULL,
    workspace_id text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL,
    user_id text NOT NULL,
    run_id text NOT NULL COLLATE pg_catalog."C",
    call_id text NOT NULL,
    text_sha256 bytea NOT NULL,
    text json NOT NULL,
    terms tsvector NOT NULL
);

ALTER TABLE surety.memories ALTER COLUMN "position" ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME surety.memories_position_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE surety.migrations (
    version integer NOT NULL,
    usable_from integer NOT NULL,
    name text NOT NULL,
    applied_at timestamp with time zone DEFAULT now() NOT NULL
);

CREATE TABLE surety.model_queue (
    "position" bigint NOT NULL,
    turn bigint NOT NULL,
    patient_until double precision NOT NULL,
    tokens double precision NOT NULL,
    seq integer NOT NULL,
    id text NOT NULL,
    model text NOT NULL,
    workspace_id text NOT NULL COLLATE pg_catalog."C",
    run_id text NOT NULL COLLATE pg_catalog."C",
    limits json NOT NULL
);

ALTER TABLE surety.model_queue ALTER COLUMN "position" ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME surety.model_queue_position_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE surety.object_removals (
    url text NOT NULL COLLATE pg_catalog."C"
);

CREATE TABLE surety.objects (
    url text NOT NULL COLLATE pg_catalog."C",
    uploading_since timestamp with time zone DEFAULT now()
);

CREATE TABLE surety.outages (
    model text NOT NULL,
    outage json NOT NULL
);

CREATE TABLE surety.permits (
    granted_at timestamp with time zone NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    tokens double precision NOT NULL,
    released boolean DEFAULT false NOT NULL,
    id text NOT NULL,
    model text NOT NULL,
    worker text NOT NULL,
    workspace_id text COLLATE pg_catalog."C",
    run_id text COLLATE pg_catalog."C",
    seq integer
);

CREATE TABLE surety.run_artifacts (
    run bigint NOT NULL,
    sha256 bytea NOT NULL
);

CREATE TABLE surety.run_search (
    run bigint NOT NULL,
    outcome text,
    terms tsvector NOT NULL
)
WITH (fillfactor='90');

CREATE TABLE surety.runs (
    id bigint NOT NULL,
    created_at double precision NOT NULL,
    updated_at double precision NOT NULL,
    wake_at double precision,
    offer_at double precision,
    sweep_at double precision,
    seq integer NOT NULL,
    offers integer DEFAULT 0 NOT NULL,
    failures integer DEFAULT 0 NOT NULL,
    finished boolean NOT NULL,
    needs_answer boolean NOT NULL,
    needs_resolution boolean NOT NULL,
    unpublished boolean DEFAULT true NOT NULL,
    workspace_id text NOT NULL COLLATE pg_catalog."C",
    run_id text NOT NULL COLLATE pg_catalog."C",
    root_run_id text NOT NULL COLLATE pg_catalog."C",
    agent_id text NOT NULL,
    agent_version text NOT NULL,
    user_id text NOT NULL,
    conversation_id text,
    status text NOT NULL,
    workers text[] NOT NULL,
    head json NOT NULL,
    set_aside json
)
WITH (fillfactor='70', autovacuum_vacuum_scale_factor='0.01');

CREATE VIEW surety.run_search_source AS
 SELECT runs.id AS run,
    (surety.readable(runs.head) ->> 'outcome'::text) AS outcome,
    surety.search_terms(runs.run_id, surety.readable(runs.head), ( SELECT events.data
           FROM surety.events
          WHERE ((events.run = runs.id) AND (events.seq = 1)))) AS terms,
    runs.finished
   FROM surety.runs;

ALTER TABLE surety.runs ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME surety.runs_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE surety.schedules (
    wake_at double precision,
    from_config boolean NOT NULL,
    workspace_id text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL COLLATE pg_catalog."C",
    revision text NOT NULL,
    user_id text NOT NULL,
    uploads text[] NOT NULL,
    schedule json NOT NULL
);

CREATE TABLE surety.snapshots (
    run bigint NOT NULL,
    reducer_version integer NOT NULL,
    seq integer NOT NULL,
    state json NOT NULL
);

CREATE TABLE surety.tickets (
    queued_at timestamp with time zone NOT NULL,
    acquired_at timestamp with time zone,
    released_at timestamp with time zone,
    seq integer NOT NULL,
    workspace_id text NOT NULL COLLATE pg_catalog."C",
    run_id text NOT NULL COLLATE pg_catalog."C",
    lock_id text NOT NULL,
    resource text NOT NULL,
    lock json NOT NULL
);

CREATE TABLE surety.tombstones (
    run bigint NOT NULL,
    purged_at timestamp with time zone DEFAULT now() NOT NULL,
    workspace_id text NOT NULL COLLATE pg_catalog."C",
    run_id text NOT NULL COLLATE pg_catalog."C"
);

CREATE TABLE surety.uncounted (
    run bigint NOT NULL,
    from_seq integer NOT NULL,
    to_seq integer NOT NULL
);

CREATE TABLE surety.usage (
    runs bigint NOT NULL,
    input_tokens bigint NOT NULL,
    output_tokens bigint NOT NULL,
    cost_usd double precision NOT NULL,
    day date NOT NULL,
    span text NOT NULL COLLATE pg_catalog."C",
    is_eval boolean NOT NULL,
    dimension text NOT NULL COLLATE pg_catalog."C",
    workspace_id text NOT NULL COLLATE pg_catalog."C",
    key text NOT NULL COLLATE pg_catalog."C",
    only_user text
)
WITH (fillfactor='90');

CREATE TABLE surety.webhooks (
    "position" bigint NOT NULL,
    created_at double precision NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    workspace_id text NOT NULL COLLATE pg_catalog."C",
    url text NOT NULL,
    events text[] NOT NULL,
    secret text NOT NULL,
    previous json
);

ALTER TABLE surety.webhooks ALTER COLUMN "position" ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME surety.webhooks_position_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE surety.workers (
    beat_at timestamp with time zone NOT NULL,
    steady_since timestamp with time zone NOT NULL,
    id text NOT NULL,
    mailboxes text[] NOT NULL
)
WITH (fillfactor='50');

CREATE TABLE surety.workspaces (
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C"
);

INSERT INTO surety.active_agents VALUES
	('main', '1'),
	('mender', '1'),
	('clerk', '1');

INSERT INTO surety.agent_changes OVERRIDING SYSTEM VALUE VALUES
	(1, '2026-12-31 07:55:46.862346+00', 'main', '1', 'published', 'runner'),
	(2, '2026-12-31 07:55:46.868839+00', 'mender', '1', 'published', 'runner'),
	(3, '2026-12-31 07:55:46.872122+00', 'clerk', '1', 'published', 'runner'),
	(4, '2026-12-31 07:55:46.875159+00', 'main', '1', 'activated', 'runner'),
	(5, '2026-12-31 07:55:46.884168+00', 'mender', '1', 'activated', 'runner'),
	(6, '2026-12-31 07:55:46.888635+00', 'clerk', '1', 'activated', 'runner');

INSERT INTO surety.agent_versions OVERRIDING SYSTEM VALUE VALUES
	(1, false, 'main', '1', '{"id":"main","version":"1","instructions":"Do as asked.","model":"main","tools":["read_file","write_file","edit_file","list_files","search_files","shell","refund"],"memory":true,"planning":{"allowAgents":["mender"]}}', '{"models":{"main":"scripted"},"tools":{"read_file":{"version":"1","schemaHash":"ce5f91bbdc2749af35914835c50af2e82db6b58ab563e45cb7e2a0055bd4a475"},"write_file":{"version":"1","schemaHash":"9ca83f3150e33557054cfb09fdbd29448eecd580f1d24f6d588f12918069eace"},"edit_file":{"version":"1","schemaHash":"504f9a69b9140f4ec54221c60239972048c00f748eed9eeb201e59f0465f483c"},"list_files":{"version":"1","schemaHash":"2d54a605a423d50d302fb380a68e6e3a581fd70c87b48a1cd8b8eb5827f448b7"},"search_files":{"version":"1","schemaHash":"67901381ed8befc6ae7fe5a58f54328fb2002b5bc010d5764b59cb5f43bacdef"},"shell":{"version":"1","schemaHash":"87fde95e725b3719288e993c8897dc6700dca2b9c9c3ad4244a286448fa8e0b9"},"refund":{"version":"1","schemaHash":"1d31a22a92f0b539991e9b452226a634e55990a6661a3db0dc7fc6426e4a561e"}}}'),
	(2, false, 'mender', '1', '{"id":"mender","version":"1","instructions":"You are mender.","model":"main","tools":["read_file","write_file","edit_file","list_files","search_files","shell","refund"]}', '{"models":{"main":"scripted"},"tools":{"read_file":{"version":"1","schemaHash":"ce5f91bbdc2749af35914835c50af2e82db6b58ab563e45cb7e2a0055bd4a475"},"write_file":{"version":"1","schemaHash":"9ca83f3150e33557054cfb09fdbd29448eecd580f1d24f6d588f12918069eace"},"edit_file":{"version":"1","schemaHash":"504f9a69b9140f4ec54221c60239972048c00f748eed9eeb201e59f0465f483c"},"list_files":{"version":"1","schemaHash":"2d54a605a423d50d302fb380a68e6e3a581fd70c87b48a1cd8b8eb5827f448b7"},"search_files":{"version":"1","schemaHash":"67901381ed8befc6ae7fe5a58f54328fb2002b5bc010d5764b59cb5f43bacdef"},"shell":{"version":"1","schemaHash":"87fde95e725b3719288e993c8897dc6700dca2b9c9c3ad4244a286448fa8e0b9"},"refund":{"version":"1","schemaHash":"1d31a22a92f0b539991e9b452226a634e55990a6661a3db0dc7fc6426e4a561e"}}}'),
	(3, false, 'clerk', '1', '{"id":"clerk","version":"1","instructions":"You are clerk.","model":"main","tools":["read_file","write_file","edit_file","list_files","search_files","shell","refund"]}', '{"models":{"main":"scripted"},"tools":{"read_file":{"version":"1","schemaHash":"ce5f91bbdc2749af35914835c50af2e82db6b58ab563e45cb7e2a0055bd4a475"},"write_file":{"version":"1","schemaHash":"9ca83f3150e33557054cfb09fdbd29448eecd580f1d24f6d588f12918069eace"},"edit_file":{"version":"1","schemaHash":"504f9a69b9140f4ec54221c60239972048c00f748eed9eeb201e59f0465f483c"},"list_files":{"version":"1","schemaHash":"2d54a605a423d50d302fb380a68e6e3a581fd70c87b48a1cd8b8eb5827f448b7"},"search_files":{"version":"1","schemaHash":"67901381ed8befc6ae7fe5a58f54328fb2002b5bc010d5764b59cb5f43bacdef"},"shell":{"version":"1","schemaHash":"87fde95e725b3719288e993c8897dc6700dca2b9c9c3ad4244a286448fa8e0b9"},"refund":{"version":"1","schemaHash":"1d31a22a92f0b539991e9b452226a634e55990a6661a3db0dc7fc6426e4a561e"}}}');

INSERT INTO surety.artifacts VALUES
	(NULL, 29, false, 'default', '\x96b8b649a5cdf88e55424884ea75bd4b1998eafd89d5bed04777015337b49521', 'text/plain', 'report.txt', '\x32202b2033206769766573202d312e20e8afb7e4bfaee5a48de380820a', NULL),
	(NULL, 7908, true, 'default', '\xc24956ebf509ce200648499b53b805d2cd60fb5c6bbedf03cb2b6d686f2aa566', 'application/json', NULL, '\xd455516fdc360cfe2b84306040a038b9a25837efa95b516c40860e5b803d24ddca58b4c546963c91cec508eebf0fb2ef2e175cb0167beade6c8922f9f1fb483e188a4d721c3b533f9836e51ed5d4260d14914f1b8f7ab632d664ba63e1144dfdc21a9fa4d8ac5ebcaaceabf36a55bf3c7ff56db1ea93a3606a234de641c9196b4433616f6acd2359e3180335e57147913237c69a0607bce1c0ca2425074d29c8ee81681e1b1d33b977a30ea39abac52064cd4749f197e4687fc03d76b47db7b186ee35e30fc94da67ed86cac9149947a539b37095000e5965c751dafe3eb8ea20aa84785298dd060848eef08d629df82260b3713b0abafe329f4141de51ae67790690813ac597d1a154adad06008022cc55386962306c0286bca155c7a823c46e59e403d45683c35b72532419b42486b8e1db42903ab50682dac3d2add519ef3129ce61c3e880725d13319fbaa7c54e23f00ddb3ca9c0b9c17ab4b4f4230a07a01519c0a66f5340166aa41c64c3a554d8a9ab1d16ac23ed883d396bbeac4d81d15570f26624fa63699d0fdd57220638da385e65915e6374207084af70ac560c1db721685c091e69a2e60cbaf80f8b48e80d12d05e0405f0b7814fffd7c5072a3a8dbca4805af21a4521f0ee5b2270184013b02d412977baaa14b90e2520551cc7ac1912a630dc761d4df1b4f3dce0a9b860226dd7c2c5ab466c869a0bcd35f29da8195682ecd614dcff18262572e57c7e8036a118da639fba29d85cde02857a608709750f1fdf4f5db9c7a589544b731392a759497a0dc8fbda95745d3d13defe0e7d88451f88e3ee563533af9ef913339535f2d50df5b83ce717185e1d78352cc8db5d9d83dfbebcc4acfd3ff6326543a14805d7828b25caa2016529e9b061b020c01523b5f6fa9aee06dca33a9592d8c42408e750ef7a570b8cdf4d8f33c70066a94dc4f28fe98a1d20c8dc7d851990e99da51c8c1180389ec1ba0c81fd4f3d20715bca116c7a0f56c508ee64110501404d7075ceff10da84ab904fcf3eafcf43b3c6ddf3f7cf372f3957996f947409faf813d27cf4c8085d9140906a6f2d53e9d0829b8cbf2d78f058196dee7f8889eeeb1d130418acda17a383a8a8a25ca97a2832d904f79de581369fdbce5ff55313be88fd03e5f3b8165d18e1c89e78245f7a864278ba7a59f974551848c37fb91b25fbf3e092d5bbc6305ee62ca24ff59304fb3fbc3539ef51052bab590ff5d218f2cec87dc71e537d67421dd1cc77a17c3b4adc28ca6476d7c59ce8d2f4bfca4522973547273767272f60ff755b0dbc60d447f65b02860a0d80a6a8ae4a05b10b4818ba63dd83d148d218cb8632d238adc72b89285c0ff5ecc70d75e59346c0139e526ed7287c39937ef3dfe982dc0172ef5768b772316dfbc7d270d7d65a398309af69956fd6607cdce3afe982420445af70e23d05d1789c530d692b4547521cb174a0733b8dad88e61653dc6f1b0d9097cab26664c9f37f8efe177dce1953e299e64c41a3be456f2baafbf6bc0d455eec007649a1473158223f42586d0b2bf9e10b825e74e85a4f780a0efc4e96d273a715cb85a41b3a6a4ac2016184c68a8064e8df449de726a28c6195c26e54a1f40a1943f5da1d9ac63e87d035d0c869889817c338acf0c7e45d3aaab171246f0b4cf892dc0341a6287d1e24a8adf047f91c0608c07083b69ab76267338975b2f765c7db7620539a96d8e4af93e80a724ebcf1e80a16aafd027f1cda14f9ff814570328e1e737f3f97cfe82b354ece4dfbfbc93f5f3a7e818737a3d3a44f37c53f019f218d043882ac8671647bfba2c14470c9edc05276fc6a33e3dcc1863fce2e638ef2d6d575aa0e3cce5b44270a8ad5614a049329c5da45b8ae4b3695241ef99a2de061d268a727364e552b1574c62dbcc4095eaa418d0054f33f8536f8c084c26523abb3ae915bee68828de9eb65a631c95a4ef1a4cb4ec1cfa93aa5c75cea687d900eb6552903722eead35adbe8abd17a86a19840c3a8ce81c39d867a66dc94668a823318bc68a9ec8bd71067f33814d10942443cc7be41b2249909523bd71b05244a4d447cf12d52b196b22d0e28e8417a8d13b0c3270087eecc62d5ac733b80e10696755c008e4a8b55e7af3d1dae048e9434c903287a82572f00be87d268966d86e43d40d478ac4bd4b9ce94a36a246f6642904e01aad9fc107a5a7f4688534480ab00e103cecd10ad666f04fe8c1a0f741fcb8b7dc4a7ddd63bad0062738d200195a9932938889216aa8391f4f92cc6419c68807099268cb2f7f6e8b24f6c43b92e80ed7d0d8b5955a2db55a3fa93e6f6c9907c90b57fd5be15aee3f7595421025c2ae8b6187aeba11bd0de84e7951bf584cba2a4754f4309196ab95d11ee7d804bfa3c80ff79713ced178998f8a1beddb004d10539c66f007091405d07d523c23dc46e2164ce80eb2e721f491c9dd16b7d2439eec234f178ae4e17b9027058320c9c675bf1d49b214066187ae27f8fab9fa21f4a9ebd3e76a01b6b91f692a27fd30aa870b86bc6eb25f190ccffad7af4240fff5c43993933a0e3d95526202848e22079fafa1f925150f9b93e4bf0a31aff38ca9dfd2db6c1e10b8b55144fc32892de16188f3f9a6057d6e0ac6bdefeb6a1f6da22b133a3addfda30b2bce08a381da1efd9f150b38fa8ef3f64463a84be80d7ddb8915656dc96c5efefaa5711d5d445dc989abbafad2376bd2698d7da14fc3fa8556451aa52e51f97f5eec79d9cfcb664731b8ecd04df009ad2f4c478e20caf8d82589259c5b0cc50913c9a89dc6d2330f68160408015db04eed2818032adbb02f047f22d75af39ba74fadba1bed9abe5bc9a6e9e50e6ef1ee5368c8892a15ad94ba87eb109e5f715fcc659aa6e866e9d675d07a104667296651b33cc872a1cc131960eeb71a6729de5d5c0065eb39f2d472d0e86a3a26cb2cc955c6cdd2b8c0facfd37e295d597a554d497b6a871a72b4c6ffdbaf9e1e278128fe5526646f42b75028ccdef6a4174f7ab2e0f260662c091d1a669a756d488c77bf85673d7adc0fa3267e8ccd7b40dad28dba778fc0fc79f37bc3ef8f956752f61cfdc228c00d0314137473a804276107b4b9952d0598197b85960f6aca29e48e90cb5bb9adefc8261cd9a527cbf791384da11be3de95f37675edbd01efc3dce3375eb6f75d3f48ba0be74841ffec2627d43a11567cee01f8077d9dde9cb1fea1941353ba062d1aa5ce9af0028126d3298d1d59967ce3b42548f4875ec8b2d948d32ba8aa34d4c397ffa09f84231037bd203e92ec409019c77d80d50dee4843c9755b0be51a19b167d05b30acdc11c9b54fcf39ad547fc377ee71f054b65f86ddc559adafe97e2872f8fa90427a861f4a2303da2865e423248e0b946b68a1c478671bf447ad65702c2c232352efaa0d52d559d8c283645d97b9ce461a03eff078abbdd33635052f43d329e1d0fb61658a68ee90f69c9772b8f166b799a53ad5abeb03d8a9d3ca2d426cdf9397c33997db1a2aedb280b3e2ce4ae312167c5924c532e410954225898ca23008932494104785080b9ff344821209175121c53c8ce378ee478b455c843c0afc8c7e27d450dcb7324c8005970248a58d6d77256267ae529de779aa03f68c2da8018679fe8cfdfef6fde7fdd75f5f3efff8f8090f91e7b9d3655dd63d00', NULL),
	(NULL, 2015, true, 'default', '\x78ced730b7b6cc26480cbd0de00c31e6b7e537afc38abe27c4a349ded25e3327', 'text/event-stream', NULL, '\xdd95418ed4301045f77d8ad65f9b566734d2485ec30209c101265154635727268e1dc515a9519423700bd65c81cbc03d90d3d0f4808458013d3bebfb975dcf5f255b12d2db19ce42c3b424a61ffcb3020af1e12d1bf9a6ee4cec07cfe262d899760a1d14ccc8246ca1f70a7db4eca191cce8862c2a98363ac309fa7e860b968fabd1b217829e3146cfd0a0945c120a922b62100ef94a2c0a07175c6aeb9129c5001d26ef976ad96cecbfea5862f4b521ef7f769c3a21efeba2de4341de0d19ed300593af87fab1d43302f57977e49efb071ea1406333f51c24ade44b7555f0976897207309e1a394d0255eb98ed3968f64649ba63eed4a2cd7055a3c4eb9f8d394a7c192703d780a571d74f1fba02975a9ccfe12ceae911fdcb1842ad1b97012a87932c41c6465a38683bc3ce1f51c2c8fabdc44f2abf664803f7ffaf8e5c3fbadb49cc7374f6ff5bfceefaf2d5de2feb5d62a852951c3f9258731f683d4123b0e09fa667f7397ffbaef879f376e6f15240af90beb5da11ed7d796855c4e6e8621d3b23dbbf7cb72a6bb7ffee6f58b6ab3f90a', NULL),
	(NULL, 4271, true, 'default', '\xd59519beaea353a94a8e85bfc28599100b026eee9133059c7cdc69cbd59502b9', 'application/json', NULL, '\xdc566d6f233510fe2b230b09a972b74d75dcc1f2e9385471a8e8103d09a1ea40137bb2ebd66b2f9ed9bc28ca7f47f62669aa04ae203e1c7c4bec19cf3c2f1eef5a5130d1bad0a87aad66317528aa56b1a780eedcb4281713a555a2b9631783aaafb46a23e798c9d5abeab2baac26f58bcb575fe6a82e5af2aa566c92eb85acd28a251176aa96349056d6a12793931b0a949c515a19ec71eabc13479c7b90183def1258d260644864df0dd20fa2ea197a26adee39861fa2a5fd82ebb0a16dde462b5a4ac26fa25da97abdd968c52b16ea54ad7e89036022e828584a95d2bb82776b15b02355ab44687f9b394f4a2b4b2398825dfd44680141682990032a78df12cc5c6201ef0241e3e6c4202d95bf0cdcc645000cb6ace594cf195ae4f6ebb26062100a02b3e87d5c7005afc1c7d0944030b12306841e1b02945cd7755443132106583869810593dcb84019870bfd20b7a6a50e0b8fab3e8389d3fbccb8567d8a3da51dcb3d4a7b10c592b205b4ea5cb8a1d0e4cdc9317a8fe2e604124bf78b981e5cee36fa4265a679d7503efb69f6758a1d4c0ae1634d17841a4a6351d70d9daa2759b9604f1ff036183fb09bd3c7ced864bffe3eb84456d57723d40f5aa1b52e1f85fec7032a8a7d361bbd577f919cd069f9df2442a14303e8510727bc658135c404897a8f8600bd87382bdb5ba92bb88ea9889a44c3c004649d94729f8a86db4e8f4f2ed7aa272364bf436e8f15ca97c1b4181a02c79068363059188227e6fd05c8f60769dd780f2af896663878a94b405e82551cc0230b302e0eb4dee3eb5184522ef8ebdde5f957783efbb07ef962f3993aa9fc23a0e77b60afc98909302a1b0341ef28ff9a3d9d08d1dbf7f95f37640492efbe0b8fe8698946fc0a623087ee71c15210cc553e151f6c817cece48d568116a723ffab8ed9417f84f67cef78c7a377f8c83c378e658f8a77b6784a7d792cb2237898ee474ab6491c726e64026951a07102ae093111ff63c33cedeee79652f1838ff14143fa6b873caab01f72c7cc6fb46a7c9c1ed77a17fc6acb4241d3a19856030fa6056438ab84f31ce5642ecece2ece2a2196ea9e4f69dbe172e7c5ab2f5e66419f29141326d3fe8954d76efb668feff863938090a8193c26a0659f88f36791ce4d6756eb1c5e977150c1ed83eb19a62e60da811dbf04fe2d11474fffbd8bff1abec739de96959348765e638fdce6be36fa7f6d18ad4605de20d30199d3183d613835210aedcf1f08dc92f7c70fc91000a1ece52fbdeee09d784a9c2ea66948ca54a0a51330d19206169b75cabb2c9652aae0ad94591922142b8da953340f4d8a43b0d0a768e88fcaab60374e1888feca884b0fdd6e808505f6d6430f39f40b022ac636da95b226f20cd9461552957bfea2e7f6d8633fa6add4cf88c60625dd90367b02816dcdbc79e3790f512368a3a6e1b38477426e417259762c388d3ef8c03620953be25ad89d68187cd599570452587b03dd3597d555c6dfe1385f7aa7b7b11fb922909c6cb6eeca371d184dbcfee40618517bc17c62dddcf5f41e9ff26a242544711886e17f94a5e38e7f5fad797d78cc8e29a697b383679e51333a833f8330d0d9d1a79c048edb753e030e0b3c6d081ffd99523d4e663a63da51fd1db7501f3a6fca666d122b5c2f8e9ca5f14bb947059190db3dfb1ed7ca078120f9c2d976964e4ed4ea768e01cf4efce358598158dd3ae766e0e0afb4adf68a6e0ccdcba1b6454dcf4a182b2469cb0c771e0804fd9b4c4fa8c38954c3502d82bd46f466f6e25360bb4b3ea147b79d41f5dfc793c9cb14f7d804bf7e7cfdfde5cec58ffd7e599ad25cbc7d80bb0cacbe6290e92395811f536757976267161017d0dc90c68543a3583779b34e0a914ad5e6b94ed3244ef23cd1224b1b95345151e45ab42a2f54da68152659968551ba5a654d52a47154c1f983e7e13e5782c4024c47b03348b6978c1e6e4a53d7756962780d2b57028437d112fe7cfbee53f9f9f99693a8eb3a18aaa11aee01', NULL),
	(NULL, 1049, true, 'default', '\x48049141892c8d5eec1ecf0f06bce381cb37cf6a8ff8a7623a73caad3aa7e9e6', 'text/event-stream', NULL, '\xd593cd4ec3301084ef7d0a346753424fc567b8c2033451b4d85b62ead891bd914051de1db9400970e7e766cdce7ae75bcb9684f4d90467a1613a12d30ffe7c038578ffc846ded4b589fde0595c0c6bd38de100059398842d74a5d047cb1e1ad924371451c174d119ced0bb092e587e3a1a2d7b21e809297a8606e5ecb25090d21183702823312bec5d70b96b13538e013a8cdecfcdbc5ad9df4a2c31fad690f75f1daf49c8fb76d3565090e7a1a0edc760ca78a88fa39e10a82fd5c464dbbdf30c054a0f63cf41f2117d6efe15fd926d0932d51848ba1aba464ee6228ffd3a7735e63f4af83dd292f9c7a2350a63a6072eeb1c52ec0769251e3864e8cb6abb2dbfe4fdf2454141a2905f28575bf5b9bfb52ce4caf34d30643ab6277735cf27baddf5dded4db35abd00', NULL),
	(NULL, 18, false, 'default', '\xf69dcf154aea9659d7645a5c32d8c1981b5b9de07584ff86f123dc52652b8814', 'text/plain', NULL, '\x6563686f202428282431202d20243229290a', NULL),
	(NULL, 1290, true, 'default', '\x746951991c3a94f3320e4d59fdb9c844942095aee4b8ffe8d648edce7fd1899c', 'text/event-stream', NULL, '\xdd943f4fc33010c5f77e8ae8adb8a5a503c233acb0b0355574d85762ead8517c114551be3b72815260e7df66dd7be77bbfb3644b42ba18e02c344c4d629ad64f975088770f6ce4b53a33b1693d8b8b6166ea3e6ca1603a26610b3d5768a2650f8d643ad7e6a282a9a3339ca057035cb0bcdb1b2d7b21e8015df40c0d4ac925a120b92306e190476254d8b8e0525d754c2906e8d07b3faec7c9c4fe546289d15786bcffec784942de57cb6a0e05796a33daa60f268f877a3fea01819aacb275526d9c67285077df371c24edd1c7f59fa23f663b06194ab42475095d2275e634f5cd2cd5255489e8ed2def642ffd1bde625aece1023f1ee08a93a2c4f84b11bf463a86feb6686b853ed13de77db65d6c5aa9246e3924e8c5e27c9ebf85b7cb0fc2d94241a2903fb25e2cd4c7fecab290cbef37c090a9d91edcf3713cd0ad2e6faeafd693c933', NULL),
	(NULL, 4, false, 'default', '\x66addd7ed39145e2c1cc3eb43a8b4d0e96005350f5bae4d33c1736a828987ea3', 'text/plain', NULL, '\x202b200a', NULL),
	(NULL, 728, true, 'default', '\x9173326915242a7d6839ac232abb30730e091a6e4af6a3e1a58fb3a1a6c67139', 'text/event-stream', NULL, '\xcd91cd4ec4300c84ef7d0a34e7502dcb8f44ce70647980555599c4d0eca671d4b81252d577475d41017107aef68cfdd9e349c99e4d081e16ae23757d8ee7573090a7033b7dafd64efa1c5983a4da75633ac2c00d4cca1e7663d08be7088be2869097a281eb24382eb0fb0921797e3d093d4725d8098344860595128a52d2c52149392d2b311b3c87144ad70e4c45126c1a639c9bb9aafc5f117fe23d70f2ecebff48f913094525e3d7a01a83b1d00b2f1fcb83f4595b9523a7027bb1bdbe5952fe18be362e0d5494e257e5adf96e6f3d2b85584e4990ebd8afeacd3cafc7edef1e77f74d55bd01', NULL),
	(NULL, 7, false, 'default', '\xd3426bbef640217f1cb9001f5a10d772494798d0d381d1d14d8eea759330678f', 'text/plain; charset=utf-8', NULL, '\x4d656e6465642e', NULL),
	(NULL, 733, true, 'default', '\xdd40d8f0885b1e28a5a853bea4c70c29e85e829befd831e537124eedcd68c598', 'text/event-stream', NULL, '\xcd91c14ec4300c44effd8a6acea15ad08250ce70e0021fb0aa2a93189add348e1a572055fd77d4152c20eec0d59eb19f3d9e946c3d237858b89ed40d399e5dc2401ef7ecf4bdda381972640d921ad74fe900033732297bd88dc1209e232c8a1b435e8b06ae97e0b8c0ee6684e4f9f528f41c9560678c121916544a284a49578724e5b4aec462f01452287d37321549b0698a716997aaf27f45fc8977a735795fea242fcd7f44fd8984a292f16b50adc154e899d7b7e55186ac9dca815381bd38bfdaae517f0c3f35b6062a4af1abf2da7cb7779e95422cc738c8f5ec4feacdb29c8edbdd3cdcdfb655f506', NULL),
	(NULL, 207, false, 'default', '\x36d67ea5343d1cbf7a20ca2a5376d46dbda8a01b4ab28ce2b58b36e32bfe6a7e', 'text/x-diff', 'changes.diff', '\x312066696c6520646966666572732066726f6d2074686520626173656c696e652e0a6368616e67656420227372632f73756d2e7368220a0a64696666202d2d67697420612f7372632f73756d2e736820622f7372632f73756d2e73680a696e64657820323866336231312e2e64623935343466203130303634340a2d2d2d20612f7372632f73756d2e73680a2b2b2b20622f7372632f73756d2e73680a4040202d31202b312040400a2d6563686f202428282431202d20243229290a2b6563686f202428282431202b20243229290a', NULL),
	(NULL, 217, false, 'default', '\x60fef968f5fe8d4ed1b84a4e31a413184f83ca63202e49ec446366a3bfa0cda9', 'text/x-diff', 'changes.patch', '\x64696666202d2d67697420612f7372632f73756d2e736820622f7372632f73756d2e73680a696e64657820323866336231313338333761663433653439616464643130393136636132313763343635303066622e2e64623935343466376630306235333731616336666439326265343139616133623832393965343535203130303634340a2d2d2d20612f7372632f73756d2e73680a2b2b2b20622f7372632f73756d2e73680a4040202d31202b312040400a2d6563686f202428282431202d20243229290a2b6563686f202428282431202b20243229290a', NULL),
	(NULL, 34, false, 'default', '\x771d89c659b68434fea2a113876732eb29c4b6c5485d56611f9e18fe3e4a347b', 'text/plain', NULL, '\x2420736820746573742f73756d2e746573742e73680a6578697420636f646520300a', NULL),
	(NULL, 4257, true, 'default', '\x802d6c0006a3c23966bc597cb5f37e25876debde5228ebfdb81e0e2fd0f5dd96', 'application/json', NULL, '\xd456516be4460cfe2b622814c2c4c986eb5deb3e5d5b420b29577a07a524d7a28c657b92f18c3b92b36bc2fef7227b77b361b7bdd0a7eb9b3dd648faf47d92fc6828ba54f9d898f2d1d4297728a634a9a788fed4b528670b634da607cf3e45535e58d326569bc5c59be2bc382f16e5abf3375fab55972a0aa634ecb2ef852a630d4b26ec4c2979206b2a8f819c5e6e2852f6ce58e3b0c75b1fbc7862cd41520abcbdc092072743a6eadd20fd20a6ac31305973c729fe9c2ada1df80e1bdadc5b5b432bc9f85daa46533eaed7d6f0c8429d29cdef6900cc042e50be2f6ee24d7c0b99fa30c2d24b9b06014d001c86c0e019c63464a87dc400187949b9800f2d411ea2f88e405a8ae05a72f7accf50a710d2d2c706ea94c10b53a82d2c5b147aa0acde80712c6fe2a9ba61821ea56560c1117072316a7a25f09049c6c2a528199d142376c1ee9dd6be294e8cdd96ebfad144ecc8942613567fd63e90b1a6a2998a8939f32b610508422b01359891d43eb340f091a0f10f34c3d057066ed33202c66a86e6037dc9d022b7df4e079a1b45d960e602de42488adc07fdd81103428f0d018ac6f51d95d0244871aab582ce72e52315c61a1ffb41debb963a9c5430f60a26dddea95eace973ea296f35a245dbb362c92a606b3a1faf2836fa7171883ea0f807024953f6cb94ef679e4245b9302a926d42eafbf9edcb9c3a5868a29b983e0a3594e7a0be1b3a532e5477b13aeee0a7e8c2c0fe813ee563adddf6d7e03355a6bc9ea17eb406abcaab2b0cbfec956212ff7a6d77ec2fb3173a4efff79950685f0076e6c10b6faac016529eda011d018600a99e3e6fa82ee032e589d42c160626a0cacb14ee73e17093e9a1e76928f4e484aa1f91db4386b4195c8bb121edfb4cf5c054c1100331ef1a40e50fd2fab90f0af8816a1c829493811e4d2d1e900518977b5ceff0f528425903fe717d7efa0d9ed61f1f5fbf5a7f618e32ff04e8e51ad871726402cccca648d07bd2a7faf94448a1faa06fdda008447bdfc727f4b44227618414ddbe7a7cac280a6a94cf45071b209ff2bcb626d2f2b8e5ff55315be84fd05eae9de079d60e1f88e7cab3ec50f15616cf4b3f2d0b55040fb7bb91b25bac6d62dd9828d07801dfc49489ffb3609e67f75b4b79d24348e9de42fe77853cb1b01b7287955f5bd384747b18eb5d0ce3a60a139a0ec5b5ba9c5dab4bfca410d639cad99d9d9c9c9d14422cc51d1fe3b6c3d5568b175fbd56425f48141366d7fe0355977eb3b3e73dfe942420646a86801968d56762fda9b39ab456b554f3721a0705bcbff73dc3eddfdd573b4fc3400cfe2b561796a80a2031b05588a1484ccc1172734e5391dea1b3d3c290ff8eec4b501f29b4121353a27bc98fcff6f7ad3cc6c1d9c404fe2a8909d39715fe0c9e70832fb632eac980356e906bb5abcbfe3560b249cac00332ed0473114243e8c73a8485fdfc86c03535cdf120693d20d89e32bdf5ce9cd80f5c66a059925857a08f9540191c65c0e2344fbacbe228c629ccc57aa50f60504a571758be2d6368bd83f7184a622606f26e183e5378c4b236beae4d18c1d33619760fa5b327361857b8d0e0bbe0af044a8cf113c246d36a99493d9cc7536f6a4179b76105598c36476bf93e8027d1f31717401fb533e693f2e6d0ca331fe3aa07255cdfe4799effc22c0d3be9fff64ecfe787e8186c3a1f1d3af3bc1be119ba0ce821441bc81706c76ecd4782a3048fbcf0cecee0eaa133c31bc38d62df6e74af2149ca5199a40c3791239334e9a8d6288a6059af55f758296f91a1d486538728173b1aa91a43c0c9897f68ab4951aa4cb979d8a69656536274bd69890e5515939ca4302a31292ac24d0301cacf603a828e3a52745d914dd6c48c4b4a9a3486465f68d9ae6b50d37affb2249a629f6fd458e260369d744557745f', NULL),
	(NULL, 1049, true, 'default', '\xc93b5d3f3f3f0b294730d5150afa2a00837a68356242342d6a4debd98b247989', 'text/event-stream', NULL, '\xd593cd4ec3301084ef790a346753825455e0335ce1019a285aec6d63ead851bc914051de1db9400970e7e766cdce7ae75bcb9684f4d90467a1615a12d3f5fe7c0385f8f0c846ded495895def595c0c2bd38ee100053330095be852a18b963d3492195c9f4505d3466738416f27b860f9e968b4ec85a0270cd133342825978482e48e1884431e895961e7824b6d3330a518a0c3e8fd5ccf45617f2bb1c4e81b43de7f75bc2621ef9b4d5342419efb8cb61b83c9e3a13e8e7a42a02e570726dbec9c6728d0b01f3b0e928ee873fdafe8976c4b90a9424fd256d015d2602ed2d8ad525b61fea384df232d997f2c5aad3026da735e673fc4ae9746e2814382be2cafd6f997bc5fbe28284814f20be57aad3ef73796855c7ebe09864ccbf6e42ee7f944b7bdb9bfbbad8be205', NULL),
	(NULL, 18, false, 'default', '\xbe16e08aa6dff9efd93597b0573aa693d50f96cce4d1261088bddfe7e6b4f95f', 'text/plain', NULL, '\x6563686f202428282431202b20243229290a', NULL),
	(NULL, 1054, true, 'default', '\x7602349a249524050b8d54299b4b51e2d360a767bf97e3f920ff44b1566ba13e', 'text/event-stream', NULL, '\xd593cd4ec3301084ef7d0a346753a5178a7c438203177880a68a167bdb983a76646f24509477472e5002dcf9b9593bbb9ef9d6b225217d36c259689896c474bd3f5f43213e3cb291b7ead2c4aef72c2e86a56987708082494cc216ba52e8a2650f8d6c92eb4b51c1b4d119ced09b112e587e3a365af642d02352f40c0dcad965a120652206e1502c3129ec5c70b96d12538e013a0cde4fdb69b1b0bf955862f48d21efbf76bc2621ef9b755341419efb82b61b8229f6501f473d225057d4c4bb2114574afba1e320f9c83d6dff15fa1c6c0e32d688c972bab535748dab1aaa8629620dbdaaaae98f927e8f3467ffb1685b8521d39ecb5afb14bb5e1a89070e197ab5ba5897aff27ef94c509028e46795f5a5fa3cdf581672e5194718322ddb5377354d27bacdf5fdddcd76b17801', NULL);

INSERT INTO surety.events VALUES
	(1, 1798703750908, 1, 1, 'run.accepted', '01MB5HJ7QWQ0B2EY0YS563FNJZ', NULL, '{"agent":{"id":"main","version":"1"},"userId":"u1","inputHash":"74f874d9a88081f2d120eb30df0c1c2d1a80b36705d47169d727471847c3fcd4","request":[{"type":"text","text":"Mend the sum."}],"attachments":[{"sha256":"96b8b649a5cdf88e55424884ea75bd4b1998eafd89d5bed04777015337b49521","mediaType":"text/plain","bytes":29,"name":"report.txt"}],"conversationId":"sums","context":{"region":"eu"},"labels":{"plan":"gold"},"budget":{"maxModelCalls":100,"maxToolCalls":300,"maxRepairs":3}}'),
	(1, 1798703750908, 2, 1, 'contract.extended', '01MB5HJ7QWQ0B2EY0YS563FNK0', '01MB5HJ7QWQ0B2EY0YS563FNJZ', '{"source":"caller","clauses":[{"id":"tests","check":{"kind":"command","run":"sh test/sum.test.sh"},"source":"caller"}],"guards":[]}'),
	(1, 1798703750908, 3, 1, 'lock.requested', '01MB5HJ7QX5N057BKMNFGGK23B', '01MB5HJ7QWQ0B2EY0YS563FNK0', '{"id":"conversation","resource":"conversation:sums","scope":["u1"]}'),
	(1, 1798703750983, 4, 1, 'lock.acquired', '01MB5HJ7T7A0F1CES2NEKPE4WV', '01MB5HJ7QX5N057BKMNFGGK23B', '{"id":"conversation"}'),
	(1, 1798703751018, 5, 1, 'tool.requested', '01MB5HJ7VAEQY3Y06VGM5KYP9R', '01MB5HJ7T7A0F1CES2NEKPE4WV', '{"callId":"c1","taskId":"@root","tool":"@survey","arguments":{},"origin":"runtime"}'),
	(1, 1798703751056, 6, 1, 'tool.started', '01MB5HJ7WG662KNCSMAXJ0SA6Z', '01MB5HJ7VAEQY3Y06VGM5KYP9R', '{"callId":"c1","attempt":1,"worker":"01MB5HJ53JMP2CN1H6CPNBHDA8","timeoutMs":60000,"toolVersion":"1","effect":"read","volume":"01f12f47-b96f-44a7-aa2e-e499bcb33fb2"}'),
	(1, 1798703751099, 7, 1, 'tool.finished', '01MB5HJ7XVBB58W5T59QQP4R5R', '01MB5HJ7WG662KNCSMAXJ0SA6Z', '{"callId":"c1","taskId":"@root","attempt":1,"status":"ok","observation":"The folder has no surety.contract.yaml.","facts":{"alwaysProtected":["surety.contract.yaml","surety.config.*"],"volume":"88d42c8f-5742-4733-b7b2-3b40c7eb1023"}}'),
	(1, 1798703751185, 8, 1, 'contract.extended', '01MB5HJ80HKMABHKSX3AJ9K4J6', '01MB5HJ7XVBB58W5T59QQP4R5R', '{"source":"runtime","clauses":[],"guards":[{"kind":"protect","globs":["surety.contract.yaml","surety.config.*"],"source":"runtime"}]}'),
	(1, 1798703751185, 9, 1, 'route.decided', '01MB5HJ80J0ZN8V4BTG8H4T5QF', '01MB5HJ80HKMABHKSX3AJ9K4J6', '{"route":"graph","by":"rule","reason":"No other route applies."}'),
	(1, 1798703751185, 10, 1, 'plan.committed', '01MB5HJ80J0ZN8V4BTG8H4T5QG', '01MB5HJ80J0ZN8V4BTG8H4T5QF', '{"version":1,"tasks":[],"concurrency":8}'),
	(1, 1798703751185, 11, 1, 'task.started', '01MB5HJ80J0ZN8V4BTG8H4T5QH', '01MB5HJ80J0ZN8V4BTG8H4T5QG', '{"taskId":"@root","planVersion":1}'),
	(1, 1798703751185, 12, 1, 'model.requested', '01MB5HJ80J0ZN8V4BTG8H4T5QJ', '01MB5HJ80J0ZN8V4BTG8H4T5QH', '{"taskId":"@root","request":1,"purpose":"step","attempt":1,"worker":"01MB5HJ3VD39HBSDRQKARMS86P","timeoutMs":600000,"provider":"127.0.0.1:40781","model":"scripted","manifest":{"preamble":"c24956ebf509ce200648499b53b805d2cd60fb5c6bbedf03cb2b6d686f2aa566","history":{"from":1,"to":11},"included":{"tools":2362,"instructions":22,"contract":75,"request":17,"attachments":77,"history":0},"bodySha256":"3be7517238d15fee40539a4b1c82c3b42741c23fbc3220aafaac0b4ac06c676e"}}'),
	(1, 1798703751735, 13, 1, 'model.responded', '01MB5HJ8HQ2T73GQGG7HV0PS9Z', '01MB5HJ80J0ZN8V4BTG8H4T5QJ', '{"taskId":"@root","request":1,"purpose":"step","text":"","calls":[{"callId":"c2","providerId":"call_1_0"},{"callId":"c3","providerId":"call_1_1"}],"finish":"tool_calls","usage":{"inputTokens":2027,"outputTokens":44},"raw":{"sha256":"78ced730b7b6cc26480cbd0de00c31e6b7e537afc38abe27c4a349ded25e3327","bytes":2015,"mediaType":"text/event-stream"},"latencyMs":514,"providerRequestId":"req_1","providerResponseId":"chatcmpl-1"}'),
	(1, 1798703751735, 14, 1, 'tool.requested', '01MB5HJ8HQ2T73GQGG7HV0PSA0', '01MB5HJ8HQ2T73GQGG7HV0PS9Z', '{"callId":"c2","taskId":"@root","tool":"remember","arguments":{"text":"Likes exact sums."},"origin":"model"}'),
	(1, 1798703751735, 15, 1, 'tool.requested', '01MB5HJ8HQ2T73GQGG7HV0PSA1', '01MB5HJ8HQ2T73GQGG7HV0PSA0', '{"callId":"c3","taskId":"@root","tool":"update_plan","arguments":{"tasks":[{"id":"fix","kind":"agent","agentId":"mender","goal":"修复 the sum."}]},"origin":"model"}'),
	(1, 1798703751761, 16, 1, 'plan.committed', '01MB5HJ8JH9R941Q1BXC0C7KBE', '01MB5HJ8HQ2T73GQGG7HV0PSA1', '{"version":2,"tasks":[{"id":"fix","kind":"agent","goal":"修复 the sum.","agentId":"mender"}],"concurrency":8,"kept":[],"callId":"c3"}'),
	(1, 1798703751778, 17, 1, 'task.started', '01MB5HJ8K2GV10XPGNQ65VMNF1', '01MB5HJ8JH9R941Q1BXC0C7KBE', '{"taskId":"fix","planVersion":2}'),
	(1, 1798703751787, 18, 1, 'tool.requested', '01MB5HJ8KB8GB905SWYEXDT0B5', '01MB5HJ8K2GV10XPGNQ65VMNF1', '{"callId":"c4","taskId":"fix","tool":"delegate","arguments":{"agentId":"mender"},"origin":"task"}'),
	(1, 1798703751787, 19, 1, 'child.requested', '01MB5HJ8KB8GB905SWYEXDT0B6', '01MB5HJ8KB8GB905SWYEXDT0B5', '{"callId":"c4","agentId":"mender","goal":"修复 the sum."}'),
	(1, 1798703751798, 20, 1, 'tool.started', '01MB5HJ8KP1P2VNPJ4KCY7N8S0', '01MB5HJ8HQ2T73GQGG7HV0PSA1', '{"callId":"c2","attempt":1,"worker":"01MB5HJ53JMP2CN1H6CPNBHDA8","timeoutMs":60000,"toolVersion":"1","effect":"read"}'),
	(1, 1798703751822, 21, 1, 'tool.finished', '01MB5HJ8MEFQC58PPZ3BV6SWGP', '01MB5HJ8KP1P2VNPJ4KCY7N8S0', '{"callId":"c2","taskId":"@root","attempt":1,"status":"ok","observation":"Noted.","facts":{"text":"Likes exact sums."}}'),
	(1, 1798703751834, 22, 1, 'baseline.requested', '01MB5HJ8MTXDMN3P7XZ0RDKWH7', '01MB5HJ8KB8GB905SWYEXDT0B6', '{"callId":"c4"}'),
	(1, 1798703751834, 23, 1, 'lock.requested', '01MB5HJ8MTXDMN3P7XZ0RDKWH8', '01MB5HJ8MTXDMN3P7XZ0RDKWH7', '{"id":"folder","resource":"folder","scope":["**"]}'),
	(1, 1798703751846, 24, 1, 'lock.acquired', '01MB5HJ8N6E5Q8J0JC8B6DF4Y4', '01MB5HJ8MTXDMN3P7XZ0RDKWH8', '{"id":"folder"}'),
	(1, 1798703751860, 25, 1, 'tool.requested', '01MB5HJ8NM5ZHA3ARHH593F63H', '01MB5HJ8N6E5Q8J0JC8B6DF4Y4', '{"callId":"c5","taskId":"@root","tool":"@baseline","arguments":{"guards":[{"kind":"protect","globs":["surety.contract.yaml","surety.config.*"],"source":"runtime"}]},"origin":"runtime"}'),
	(1, 1798703751866, 26, 1, 'tool.started', '01MB5HJ8NTH4YBEVP26X8J3AVR', '01MB5HJ8NM5ZHA3ARHH593F63H', '{"callId":"c5","attempt":1,"worker":"01MB5HJ53JMP2CN1H6CPNBHDA8","timeoutMs":600000,"toolVersion":"1","effect":"read","volume":"01f12f47-b96f-44a7-aa2e-e499bcb33fb2"}'),
	(1, 1798703751963, 27, 1, 'tool.finished', '01MB5HJ8RVHDG66Z5QM37QZC68', '01MB5HJ8NTH4YBEVP26X8J3AVR', '{"callId":"c5","taskId":"@root","attempt":1,"status":"ok","observation":"Files in the baseline: 3.","facts":{"snapshot":"4a21c9eabb515c69724a14af8d25ca9597ce4e57514f51bb867dd679fe4783fd"}}'),
	(1, 1798703751966, 28, 1, 'baseline.recorded', '01MB5HJ8RYA8D6H14G9RW87C9Z', '01MB5HJ8RVHDG66Z5QM37QZC68', '{}'),
	(1, 1798703751977, 29, 1, 'child.started', '01MB5HJ8S9G2XF98BX9H59DKNZ', '01MB5HJ8RYA8D6H14G9RW87C9Z', '{"callId":"c4","runId":"01MB5HJ8S9G2XF98BX9H59DKNY","agent":{"id":"mender","version":"1"},"budget":{"maxModelCalls":50,"maxToolCalls":149,"maxRepairs":2}}'),
	(2, 1798703752011, 2, 1, 'tool.requested', '01MB5HJ8TBE7KATCRYWVBSQQEV', '01MB5HJ8SA4PQPW98RGBVANG9V', '{"callId":"c1","taskId":"@root","tool":"@survey","arguments":{},"origin":"runtime"}'),
	(2, 1798703752022, 3, 1, 'tool.started', '01MB5HJ8TP3DDSKVRTYSE1GE63', '01MB5HJ8TBE7KATCRYWVBSQQEV', '{"callId":"c1","attempt":1,"worker":"01MB5HJ53JMP2CN1H6CPNBHDA8","timeoutMs":60000,"toolVersion":"1","effect":"read","volume":"01f12f47-b96f-44a7-aa2e-e499bcb33fb2"}'),
	(2, 1798703751978, 1, 1, 'run.accepted', '01MB5HJ8SA4PQPW98RGBVANG9V', '01MB5HJ8S9G2XF98BX9H59DKNZ', '{"agent":{"id":"mender","version":"1"},"userId":"u1","request":[{"type":"text","text":"修复 the sum."}],"attachments":[{"sha256":"96b8b649a5cdf88e55424884ea75bd4b1998eafd89d5bed04777015337b49521","mediaType":"text/plain","bytes":29,"name":"report.txt"}],"context":{"region":"eu"},"labels":{"plan":"gold"},"budget":{"maxModelCalls":50,"maxToolCalls":149,"maxRepairs":2},"parent":{"runId":"finished","callId":"c4","rootRunId":"finished","depthLeft":1,"foreign":[],"volume":"88d42c8f-5742-4733-b7b2-3b40c7eb1023","conversationId":"sums"}}'),
	(2, 1798703752217, 23, 1, 'validation.started', '01MB5HJ90SF94NZRWB5JP9C9Z2', '01MB5HJ903XVYED4WYQ1TYS3TX', '{"taskId":"@root","round":1}'),
	(2, 1798703752217, 24, 1, 'validation.passed', '01MB5HJ90SF94NZRWB5JP9C9Z3', '01MB5HJ90SF94NZRWB5JP9C9Z2', '{"taskId":"@root","round":1,"results":[{"layer":"protocol","clauseId":"@protocol","source":"runtime","method":"checked","description":"Every call has its result, and the answer is complete","status":"passed","detail":"no call is open","evidence":[]}]}'),
	(2, 1798703752217, 25, 1, 'task.finished', '01MB5HJ90SF94NZRWB5JP9C9Z4', '01MB5HJ90SF94NZRWB5JP9C9Z3', '{"taskId":"@root","status":"succeeded"}'),
	(2, 1798703752217, 26, 1, 'run.finished', '01MB5HJ90SF94NZRWB5JP9C9Z5', '01MB5HJ90SF94NZRWB5JP9C9Z4', '{"result":{"outcome":"completed","assurance":"none","stopReason":"validated","finalOutput":[{"type":"text","text":"Mended."}],"deliverables":[],"validation":[{"layer":"protocol","clauseId":"@protocol","source":"runtime","method":"checked","description":"Every call has its result, and the answer is complete","status":"passed","detail":"no call is open","evidence":[]}],"unresolved":[],"usage":{"modelCalls":3,"toolCalls":2,"repairs":0,"inputTokens":3514,"outputTokens":34,"cachedTokens":0,"reasoningTokens":0,"costUsd":0,"estimated":false},"traceRef":"/v1/runs/01MB5HJ8S9G2XF98BX9H59DKNY/events"},"userId":"u1","conversationId":"sums","agent":{"id":"mender","version":"1"},"labels":{"plan":"gold"}}'),
	(1, 1798703752224, 30, 1, 'child.finished', '01MB5HJ910W51YZBCEB9D1XMC4', '01MB5HJ90SF94NZRWB5JP9C9Z5', '{"callId":"c4","runId":"01MB5HJ8S9G2XF98BX9H59DKNY","outcome":"completed","usage":{"modelCalls":3,"toolCalls":2,"repairs":0,"inputTokens":3514,"outputTokens":34,"cachedTokens":0,"reasoningTokens":0,"costUsd":0,"estimated":false},"spent":{"modelCalls":3,"toolCalls":2,"repairs":0,"inputTokens":3514,"outputTokens":34,"cachedTokens":0,"reasoningTokens":0,"costUsd":0,"estimated":false},"hasUnknownEffects":false}'),
	(1, 1798703752224, 31, 1, 'tool.finished', '01MB5HJ910W51YZBCEB9D1XMC5', '01MB5HJ910W51YZBCEB9D1XMC4', '{"callId":"c4","taskId":"fix","status":"ok","observation":"Mended.","facts":{"runId":"01MB5HJ8S9G2XF98BX9H59DKNY","outcome":"completed","assurance":"none"},"evidence":[]}'),
	(1, 1798703752706, 48, 1, 'validation.passed', '01MB5HJ9G2DCVDTYDM4C3ANZJK', '01MB5HJ9FM104DM66QC6WWFJCZ', '{"taskId":"@root","round":1,"results":[{"layer":"protocol","clauseId":"@protocol","source":"runtime","method":"checked","description":"Every call has its result, and the answer is complete","status":"passed","detail":"no call is open","evidence":[]},{"layer":"task","method":"checked","clauseId":"tests","source":"caller","description":"`sh test/sum.test.sh` exits with 0","status":"passed","detail":"exit code 0","evidence":[{"kind":"process","uri":"process:c7","summary":"sh test/sum.test.sh: exit code 0","artifact":{"sha256":"771d89c659b68434fea2a113876732eb29c4b6c5485d56611f9e18fe3e4a347b","mediaType":"text/plain","bytes":34}}]},{"layer":"task","clauseId":"@plan","source":"runtime","method":"checked","description":"Every task of the plan has succeeded","status":"passed","detail":"1 of 1 tasks","evidence":[]},{"layer":"outside","clauseId":"@protect:runtime","source":"runtime","method":"checked","description":"These paths stay as they are: surety.contract.yaml, surety.config.*","status":"passed","detail":"1 file differs from the baseline.","evidence":[{"kind":"diff","uri":"diff:4a21c9eabb515c69724a14af8d25ca9597ce4e57514f51bb867dd679fe4783fd..7626827e33531ac46f3bca276df99dbb0b6ed45aa198beefd654bc7f470de6c7","summary":"1 file differs from the baseline.","artifact":{"sha256":"36d67ea5343d1cbf7a20ca2a5376d46dbda8a01b4ab28ce2b58b36e32bfe6a7e","mediaType":"text/x-diff","bytes":207,"name":"changes.diff"}}]},{"layer":"outside","clauseId":"@strays","source":"runtime","method":"checked","description":"No stray files are left behind","status":"passed","detail":"1 file differs from the baseline.","evidence":[{"kind":"diff","uri":"diff:4a21c9eabb515c69724a14af8d25ca9597ce4e57514f51bb867dd679fe4783fd..7626827e33531ac46f3bca276df99dbb0b6ed45aa198beefd654bc7f470de6c7","summary":"1 file differs from the baseline.","artifact":{"sha256":"36d67ea5343d1cbf7a20ca2a5376d46dbda8a01b4ab28ce2b58b36e32bfe6a7e","mediaType":"text/x-diff","bytes":207,"name":"changes.diff"}}]}]}'),
	(1, 1798703752706, 49, 1, 'task.finished', '01MB5HJ9G2DCVDTYDM4C3ANZJM', '01MB5HJ9G2DCVDTYDM4C3ANZJK', '{"taskId":"@root","status":"succeeded"}'),
	(1, 1798703752706, 50, 1, 'run.finished', '01MB5HJ9G2DCVDTYDM4C3ANZJN', '01MB5HJ9G2DCVDTYDM4C3ANZJM', '{"result":{"outcome":"completed","assurance":"checked","stopReason":"validated","finalOutput":[{"type":"text","text":"It adds now."}],"deliverables":[],"folderPatch":{"sha256":"60fef968f5fe8d4ed1b84a4e31a413184f83ca63202e49ec446366a3bfa0cda9","mediaType":"text/x-diff","bytes":217,"name":"changes.patch"},"validation":[{"layer":"protocol","clauseId":"@protocol","source":"runtime","method":"checked","description":"Every call has its result, and the answer is complete","status":"passed","detail":"no call is open","evidence":[]},{"layer":"task","method":"checked","clauseId":"tests","source":"caller","description":"`sh test/sum.test.sh` exits with 0","status":"passed","detail":"exit code 0","evidence":[{"kind":"process","uri":"process:c7","summary":"sh test/sum.test.sh: exit code 0","artifact":{"sha256":"771d89c659b68434fea2a113876732eb29c4b6c5485d56611f9e18fe3e4a347b","mediaType":"text/plain","bytes":34}}]},{"layer":"task","clauseId":"@plan","source":"runtime","method":"checked","description":"Every task of the plan has succeeded","status":"passed","detail":"1 of 1 tasks","evidence":[]},{"layer":"outside","clauseId":"@protect:runtime","source":"runtime","method":"checked","description":"These paths stay as they are: surety.contract.yaml, surety.config.*","status":"passed","detail":"1 file differs from the baseline.","evidence":[{"kind":"diff","uri":"diff:4a21c9eabb515c69724a14af8d25ca9597ce4e57514f51bb867dd679fe4783fd..7626827e33531ac46f3bca276df99dbb0b6ed45aa198beefd654bc7f470de6c7","summary":"1 file differs from the baseline.","artifact":{"sha256":"36d67ea5343d1cbf7a20ca2a5376d46dbda8a01b4ab28ce2b58b36e32bfe6a7e","mediaType":"text/x-diff","bytes":207,"name":"changes.diff"}}]},{"layer":"outside","clauseId":"@strays","source":"runtime","method":"checked","description":"No stray files are left behind","status":"passed","detail":"1 file differs from the baseline.","evidence":[{"kind":"diff","uri":"diff:4a21c9eabb515c69724a14af8d25ca9597ce4e57514f51bb867dd679fe4783fd..7626827e33531ac46f3bca276df99dbb0b6ed45aa198beefd654bc7f470de6c7","summary":"1 file differs from the baseline.","artifact":{"sha256":"36d67ea5343d1cbf7a20ca2a5376d46dbda8a01b4ab28ce2b58b36e32bfe6a7e","mediaType":"text/x-diff","bytes":207,"name":"changes.diff"}}]}],"unresolved":[],"usage":{"modelCalls":5,"toolCalls":5,"repairs":0,"inputTokens":7705,"outputTokens":82,"cachedTokens":0,"reasoningTokens":0,"costUsd":0,"estimated":false},"traceRef":"/v1/runs/finished/events"},"userId":"u1","conversationId":"sums","agent":{"id":"main","version":"1"},"labels":{"plan":"gold"}}'),
	(2, 1798703752032, 4, 1, 'tool.finished', '01MB5HJ8V05SQJN8TJ0DA9HHW4', '01MB5HJ8TP3DDSKVRTYSE1GE63', '{"callId":"c1","taskId":"@root","attempt":1,"status":"ok","observation":"The folder has no surety.contract.yaml.","facts":{"alwaysProtected":["surety.contract.yaml","surety.config.*"],"volume":"88d42c8f-5742-4733-b7b2-3b40c7eb1023"}}'),
	(2, 1798703752041, 5, 1, 'route.decided', '01MB5HJ8V9AAE6HC39TWF71JK4', '01MB5HJ8V05SQJN8TJ0DA9HHW4', '{"route":"loop","by":"rule","reason":"No other route applies."}'),
	(2, 1798703752041, 6, 1, 'plan.committed', '01MB5HJ8V9AAE6HC39TWF71JK5', '01MB5HJ8V9AAE6HC39TWF71JK4', '{"version":1,"tasks":[],"concurrency":8}'),
	(2, 1798703752041, 7, 1, 'task.started', '01MB5HJ8V9AAE6HC39TWF71JK6', '01MB5HJ8V9AAE6HC39TWF71JK5', '{"taskId":"@root","planVersion":1}'),
	(2, 1798703752041, 8, 1, 'model.requested', '01MB5HJ8V9AAE6HC39TWF71JK7', '01MB5HJ8V9AAE6HC39TWF71JK6', '{"taskId":"@root","request":1,"purpose":"step","attempt":1,"worker":"01MB5HJ3VD39HBSDRQKARMS86P","timeoutMs":600000,"provider":"127.0.0.1:40781","model":"scripted","manifest":{"preamble":"d59519beaea353a94a8e85bfc28599100b026eee9133059c7cdc69cbd59502b9","history":{"from":1,"to":7},"included":{"tools":1243,"instructions":5,"contract":0,"request":17,"attachments":77,"history":0},"bodySha256":"4fa8dc44c3eb82df1729223e4198283c000c3fa5cb886ff47ccf262d7ce5c970"}}'),
	(2, 1798703752055, 9, 1, 'model.responded', '01MB5HJ8VQMSB99KX7XWJRWM4N', '01MB5HJ8V9AAE6HC39TWF71JK7', '{"taskId":"@root","request":1,"purpose":"step","text":"","calls":[{"callId":"c2","providerId":"call_2_0"}],"finish":"tool_calls","usage":{"inputTokens":1088,"outputTokens":10},"raw":{"sha256":"48049141892c8d5eec1ecf0f06bce381cb37cf6a8ff8a7623a73caad3aa7e9e6","bytes":1049,"mediaType":"text/event-stream"},"latencyMs":9,"providerRequestId":"req_2","providerResponseId":"chatcmpl-2"}'),
	(2, 1798703752055, 10, 1, 'tool.requested', '01MB5HJ8VQMSB99KX7XWJRWM4P', '01MB5HJ8VQMSB99KX7XWJRWM4N', '{"callId":"c2","taskId":"@root","tool":"read_file","arguments":{"path":"src/sum.sh"},"origin":"model","folder":"read"}'),
	(2, 1798703752067, 11, 1, 'tool.started', '01MB5HJ8W3ZJ1VW1XJ6MW9MCVY', '01MB5HJ8VQMSB99KX7XWJRWM4P', '{"callId":"c2","attempt":1,"worker":"01MB5HJ53JMP2CN1H6CPNBHDA8","timeoutMs":60000,"toolVersion":"1","effect":"read","confined":true,"volume":"01f12f47-b96f-44a7-aa2e-e499bcb33fb2"}'),
	(2, 1798703752077, 12, 1, 'tool.finished', '01MB5HJ8WD3RH45HFNEJZKWJF5', '01MB5HJ8W3ZJ1VW1XJ6MW9MCVY', '{"callId":"c2","taskId":"@root","attempt":1,"status":"ok","observation":"src/sum.sh: lines 1-1 of 1, hash f69dcf154aea9659d7645a5c32d8c1981b5b9de07584ff86f123dc52652b8814\necho $(($1 - $2))","facts":{"path":"src/sum.sh","hash":"f69dcf154aea9659d7645a5c32d8c1981b5b9de07584ff86f123dc52652b8814","lines":1},"evidence":[{"kind":"file","uri":"file:src/sum.sh#L1-L1","summary":"src/sum.sh at hash f69dcf154aea9659d7645a5c32d8c1981b5b9de07584ff86f123dc52652b8814","artifact":{"sha256":"f69dcf154aea9659d7645a5c32d8c1981b5b9de07584ff86f123dc52652b8814","mediaType":"text/plain","bytes":18}}],"seen":{"src/sum.sh":"f69dcf154aea9659d7645a5c32d8c1981b5b9de07584ff86f123dc52652b8814"}}'),
	(2, 1798703752092, 13, 1, 'model.requested', '01MB5HJ8WWHR2A2EDR9MBJ3D4Q', '01MB5HJ8WD3RH45HFNEJZKWJF5', '{"taskId":"@root","request":2,"purpose":"step","attempt":1,"worker":"01MB5HJ3VD39HBSDRQKARMS86P","timeoutMs":600000,"provider":"127.0.0.1:40781","model":"scripted","manifest":{"preamble":"d59519beaea353a94a8e85bfc28599100b026eee9133059c7cdc69cbd59502b9","history":{"from":1,"to":12},"included":{"tools":1243,"instructions":5,"contract":0,"request":17,"attachments":77,"history":85},"bodySha256":"9c32fc4b9d610d7725531040239961d3f58c193f80975033ae5916a41660c185"}}'),
	(2, 1798703752102, 14, 1, 'model.responded', '01MB5HJ8X6RHGSJR5PX8NHAC8V', '01MB5HJ8WWHR2A2EDR9MBJ3D4Q', '{"taskId":"@root","request":2,"purpose":"step","text":"","calls":[{"callId":"c3","providerId":"call_3_0"}],"finish":"tool_calls","usage":{"inputTokens":1170,"outputTokens":21},"raw":{"sha256":"746951991c3a94f3320e4d59fdb9c844942095aee4b8ffe8d648edce7fd1899c","bytes":1290,"mediaType":"text/event-stream"},"latencyMs":5,"providerRequestId":"req_3","providerResponseId":"chatcmpl-3"}'),
	(2, 1798703752102, 15, 1, 'tool.requested', '01MB5HJ8X6RHGSJR5PX8NHAC8W', '01MB5HJ8X6RHGSJR5PX8NHAC8V', '{"callId":"c3","taskId":"@root","tool":"edit_file","arguments":{"path":"src/sum.sh","oldText":" - ","newText":" + "},"origin":"model","folder":"write"}'),
	(2, 1798703752116, 16, 1, 'baseline.requested', '01MB5HJ8XMS9PRMFT2TKFT0BE6', '01MB5HJ8X6RHGSJR5PX8NHAC8W', '{"callId":"c3"}'),
	(2, 1798703752123, 17, 1, 'baseline.recorded', '01MB5HJ8XVR76KD122E2XQ3CHZ', '01MB5HJ8XMS9PRMFT2TKFT0BE6', '{}'),
	(2, 1798703752135, 18, 1, 'tool.started', '01MB5HJ8Y7KB9RM6AKVQ8WJKAV', '01MB5HJ8XVR76KD122E2XQ3CHZ', '{"callId":"c3","attempt":1,"worker":"01MB5HJ53JMP2CN1H6CPNBHDA8","timeoutMs":60000,"toolVersion":"1","effect":"write","idempotencyKey":"e06bccce05e029aefa586758284fb8ef","confined":true,"volume":"01f12f47-b96f-44a7-aa2e-e499bcb33fb2"}'),
	(2, 1798703752168, 19, 1, 'tool.finished', '01MB5HJ8Z8TR5MAY73B2CRKJNR', '01MB5HJ8Y7KB9RM6AKVQ8WJKAV', '{"callId":"c3","taskId":"@root","attempt":1,"status":"ok","observation":"Edited src/sum.sh, hash be16e08aa6dff9efd93597b0573aa693d50f96cce4d1261088bddfe7e6b4f95f","facts":{"path":"src/sum.sh","hash":"be16e08aa6dff9efd93597b0573aa693d50f96cce4d1261088bddfe7e6b4f95f"},"evidence":[{"kind":"file","uri":"file:src/sum.sh#L1-L1","summary":"src/sum.sh at hash be16e08aa6dff9efd93597b0573aa693d50f96cce4d1261088bddfe7e6b4f95f","artifact":{"sha256":"66addd7ed39145e2c1cc3eb43a8b4d0e96005350f5bae4d33c1736a828987ea3","mediaType":"text/plain","bytes":4}}],"seen":{"src/sum.sh":"be16e08aa6dff9efd93597b0573aa693d50f96cce4d1261088bddfe7e6b4f95f"},"verification":"unverified"}'),
	(2, 1798703752179, 20, 1, 'model.requested', '01MB5HJ8ZK1AJ6TRDMS0EHRM02', '01MB5HJ8Z8TR5MAY73B2CRKJNR', '{"taskId":"@root","request":3,"purpose":"step","attempt":1,"worker":"01MB5HJ3VD39HBSDRQKARMS86P","timeoutMs":600000,"provider":"127.0.0.1:40781","model":"scripted","manifest":{"preamble":"d59519beaea353a94a8e85bfc28599100b026eee9133059c7cdc69cbd59502b9","history":{"from":1,"to":19},"included":{"tools":1243,"instructions":5,"contract":0,"request":17,"attachments":77,"history":172},"bodySha256":"f8568092071541dd5547b4d7f90eea58dd01a3ab966930520c84f147226aa86f"}}'),
	(2, 1798703752195, 21, 1, 'model.responded', '01MB5HJ903XVYED4WYQ1TYS3TW', '01MB5HJ8ZK1AJ6TRDMS0EHRM02', '{"taskId":"@root","request":3,"purpose":"step","text":"Mended.","calls":[],"finish":"stop","usage":{"inputTokens":1256,"outputTokens":3},"raw":{"sha256":"9173326915242a7d6839ac232abb30730e091a6e4af6a3e1a58fb3a1a6c67139","bytes":728,"mediaType":"text/event-stream"},"latencyMs":6,"providerRequestId":"req_4","providerResponseId":"chatcmpl-4"}'),
	(2, 1798703752195, 22, 1, 'candidate.proposed', '01MB5HJ903XVYED4WYQ1TYS3TX', '01MB5HJ903XVYED4WYQ1TYS3TW', '{"taskId":"@root","text":"Mended."}'),
	(1, 1798703752248, 32, 1, 'candidate.proposed', '01MB5HJ91R6EGPYRBX75RPR93C', '01MB5HJ910W51YZBCEB9D1XMC5', '{"taskId":"fix","text":"Mended."}'),
	(1, 1798703752254, 33, 1, 'task.finished', '01MB5HJ91YD3GWYZSFDMQS4W56', '01MB5HJ91R6EGPYRBX75RPR93C', '{"taskId":"fix","status":"succeeded"}'),
	(1, 1798703752258, 34, 1, 'tool.finished', '01MB5HJ922ABVWE4ZBTQR40HJX', '01MB5HJ91YD3GWYZSFDMQS4W56', '{"callId":"c3","taskId":"@root","status":"ok","observation":"All 1 tasks have ended.\n\nTask \"fix\" succeeded. Its output:\n```\nMended.\n```"}'),
	(3, 1798703752815, 7, 1, 'plan.committed', '01MB5HJ9KFJBYCT2C0CKNE9ZK2', '01MB5HJ9KFJBYCT2C0CKNE9ZK1', '{"version":1,"tasks":[],"concurrency":8}'),
	(1, 1798703752263, 35, 1, 'model.requested', '01MB5HJ927WA47YZEAX3W0WZXF', '01MB5HJ922ABVWE4ZBTQR40HJX', '{"taskId":"@root","request":2,"purpose":"step","attempt":1,"worker":"01MB5HJ3VD39HBSDRQKARMS86P","timeoutMs":600000,"provider":"127.0.0.1:40781","model":"scripted","manifest":{"preamble":"c24956ebf509ce200648499b53b805d2cd60fb5c6bbedf03cb2b6d686f2aa566","history":{"from":1,"to":34},"included":{"tools":2362,"instructions":22,"contract":75,"request":17,"attachments":77,"history":131},"bodySha256":"20a7b724367bf7d61eb0de38e17b250d2b6d5566a7c3b7e863c74eafd2ff16bb"}}'),
	(1, 1798703752274, 36, 1, 'model.responded', '01MB5HJ92JWQPFQDPRQDXXWDK1', '01MB5HJ927WA47YZEAX3W0WZXF', '{"taskId":"@root","request":2,"purpose":"step","text":"It adds now.","calls":[],"finish":"stop","usage":{"inputTokens":2164,"outputTokens":4},"raw":{"sha256":"dd40d8f0885b1e28a5a853bea4c70c29e85e829befd831e537124eedcd68c598","bytes":733,"mediaType":"text/event-stream"},"latencyMs":8,"providerRequestId":"req_5","providerResponseId":"chatcmpl-5"}'),
	(1, 1798703752274, 37, 1, 'candidate.proposed', '01MB5HJ92JWQPFQDPRQDXXWDK2', '01MB5HJ92JWQPFQDPRQDXXWDK1', '{"taskId":"@root","text":"It adds now."}'),
	(1, 1798703752290, 38, 1, 'validation.started', '01MB5HJ932Z2XZD0EQAXBAAYKX', '01MB5HJ92JWQPFQDPRQDXXWDK2', '{"taskId":"@root","round":1}'),
	(1, 1798703752290, 39, 1, 'tool.requested', '01MB5HJ9332PE64JWA4QD1GPB3', '01MB5HJ932Z2XZD0EQAXBAAYKX', '{"callId":"c6","taskId":"@root","tool":"@inspect","arguments":{"baseline":"4a21c9eabb515c69724a14af8d25ca9597ce4e57514f51bb867dd679fe4783fd","guards":[{"kind":"protect","globs":["surety.contract.yaml","surety.config.*"],"source":"runtime"}],"foreign":[],"byChecks":[],"deliverables":[]},"origin":"runtime"}'),
	(1, 1798703752303, 40, 1, 'tool.started', '01MB5HJ93FZDD6A9MTYXP58WY4', '01MB5HJ9332PE64JWA4QD1GPB3', '{"callId":"c6","attempt":1,"worker":"01MB5HJ53JMP2CN1H6CPNBHDA8","timeoutMs":600000,"toolVersion":"1","effect":"read","volume":"01f12f47-b96f-44a7-aa2e-e499bcb33fb2","arguments":{"baseline":"4a21c9eabb515c69724a14af8d25ca9597ce4e57514f51bb867dd679fe4783fd","guards":[{"kind":"protect","source":"runtime","globs":["surety.contract.yaml","surety.config.*"]}],"foreign":[],"byChecks":[],"deliverables":[]}}'),
	(1, 1798703752476, 41, 1, 'tool.finished', '01MB5HJ98W2DP9GBZYXD3Y449G', '01MB5HJ93FZDD6A9MTYXP58WY4', '{"callId":"c6","taskId":"@root","attempt":1,"status":"ok","observation":"1 file differs from the baseline.","facts":{"snapshot":"7626827e33531ac46f3bca276df99dbb0b6ed45aa198beefd654bc7f470de6c7","changedFiles":1,"violations":[[]],"disturbed":[],"strays":[],"deliverables":[],"folderPatch":{"sha256":"60fef968f5fe8d4ed1b84a4e31a413184f83ca63202e49ec446366a3bfa0cda9","bytes":217,"mediaType":"text/x-diff","name":"changes.patch"}},"evidence":[{"kind":"diff","uri":"diff:4a21c9eabb515c69724a14af8d25ca9597ce4e57514f51bb867dd679fe4783fd..7626827e33531ac46f3bca276df99dbb0b6ed45aa198beefd654bc7f470de6c7","summary":"1 file differs from the baseline.","artifact":{"sha256":"36d67ea5343d1cbf7a20ca2a5376d46dbda8a01b4ab28ce2b58b36e32bfe6a7e","mediaType":"text/x-diff","bytes":207,"name":"changes.diff"}}]}'),
	(1, 1798703752489, 42, 1, 'tool.requested', '01MB5HJ999DM6X3G7SYTGYJ05C', '01MB5HJ98W2DP9GBZYXD3Y449G', '{"callId":"c7","taskId":"@root","tool":"shell","arguments":{"command":"sh test/sum.test.sh","timeoutMs":600000},"origin":"check","clauseId":"tests","folder":"write"}'),
	(1, 1798703752516, 43, 1, 'tool.started', '01MB5HJ9A4SBCFKX4XZ452Y86E', '01MB5HJ999DM6X3G7SYTGYJ05C', '{"callId":"c7","attempt":1,"worker":"01MB5HJ53JMP2CN1H6CPNBHDA8","timeoutMs":605000,"toolVersion":"1","effect":"write","idempotencyKey":"f280de48e14ee71849d6ed70b6765771","confined":true,"volume":"01f12f47-b96f-44a7-aa2e-e499bcb33fb2"}'),
	(1, 1798703752590, 44, 1, 'tool.finished', '01MB5HJ9CEDW2SZ4MNJ286HQ5K', '01MB5HJ9A4SBCFKX4XZ452Y86E', '{"callId":"c7","taskId":"@root","attempt":1,"status":"ok","observation":"exit code 0","facts":{"exitCode":0,"timedOut":false},"evidence":[{"kind":"process","uri":"process:c7","summary":"sh test/sum.test.sh: exit code 0","artifact":{"sha256":"771d89c659b68434fea2a113876732eb29c4b6c5485d56611f9e18fe3e4a347b","mediaType":"text/plain","bytes":34}}],"verification":"unverified","verdict":{"passed":true,"detail":"exit code 0"}}'),
	(1, 1798703752596, 45, 1, 'tool.requested', '01MB5HJ9CMPA9ZTFS173NWJHXW', '01MB5HJ9CEDW2SZ4MNJ286HQ5K', '{"callId":"c8","taskId":"@root","tool":"@inspect","arguments":{"baseline":"4a21c9eabb515c69724a14af8d25ca9597ce4e57514f51bb867dd679fe4783fd","guards":[{"kind":"protect","globs":["surety.contract.yaml","surety.config.*"],"source":"runtime"}],"foreign":[],"byChecks":[],"since":"7626827e33531ac46f3bca276df99dbb0b6ed45aa198beefd654bc7f470de6c7","deliverables":[]},"origin":"runtime"}'),
	(1, 1798703752601, 46, 1, 'tool.started', '01MB5HJ9CSQJXK3KMBYN8T536W', '01MB5HJ9CMPA9ZTFS173NWJHXW', '{"callId":"c8","attempt":1,"worker":"01MB5HJ53JMP2CN1H6CPNBHDA8","timeoutMs":600000,"toolVersion":"1","effect":"read","volume":"01f12f47-b96f-44a7-aa2e-e499bcb33fb2","arguments":{"baseline":"4a21c9eabb515c69724a14af8d25ca9597ce4e57514f51bb867dd679fe4783fd","guards":[{"kind":"protect","source":"runtime","globs":["surety.contract.yaml","surety.config.*"]}],"foreign":[],"byChecks":[],"since":"7626827e33531ac46f3bca276df99dbb0b6ed45aa198beefd654bc7f470de6c7","deliverables":[]}}'),
	(1, 1798703752692, 47, 1, 'tool.finished', '01MB5HJ9FM104DM66QC6WWFJCZ', '01MB5HJ9CSQJXK3KMBYN8T536W', '{"callId":"c8","taskId":"@root","attempt":1,"status":"ok","observation":"1 file differs from the baseline.","facts":{"snapshot":"7626827e33531ac46f3bca276df99dbb0b6ed45aa198beefd654bc7f470de6c7","changedFiles":1,"violations":[[]],"disturbed":[],"strays":[],"deliverables":[]},"evidence":[{"kind":"diff","uri":"diff:4a21c9eabb515c69724a14af8d25ca9597ce4e57514f51bb867dd679fe4783fd..7626827e33531ac46f3bca276df99dbb0b6ed45aa198beefd654bc7f470de6c7","summary":"1 file differs from the baseline.","artifact":{"sha256":"36d67ea5343d1cbf7a20ca2a5376d46dbda8a01b4ab28ce2b58b36e32bfe6a7e","mediaType":"text/x-diff","bytes":207,"name":"changes.diff"}}]}'),
	(3, 1798703752759, 1, 1, 'run.accepted', '01MB5HJ9HQNBST43HFJQZ6P60G', NULL, '{"agent":{"id":"clerk","version":"1"},"userId":"operator","inputHash":"4f778d43768242299f64940caece60119a87c7baaff18557e370959c6bb03ceb","request":[{"type":"text","text":"Refund order A."}],"budget":{"maxModelCalls":100,"maxToolCalls":300,"maxRepairs":3}}'),
	(3, 1798703752786, 2, 1, 'tool.requested', '01MB5HJ9JJA6684FZTHNNX9C8T', '01MB5HJ9HQNBST43HFJQZ6P60G', '{"callId":"c1","taskId":"@root","tool":"@survey","arguments":{},"origin":"runtime"}'),
	(3, 1798703752804, 3, 1, 'tool.started', '01MB5HJ9K49D4VKYG7VA08SGAG', '01MB5HJ9JJA6684FZTHNNX9C8T', '{"callId":"c1","attempt":1,"worker":"01MB5HJ53JMP2CN1H6CPNBHDA8","timeoutMs":60000,"toolVersion":"1","effect":"read","volume":"01f12f47-b96f-44a7-aa2e-e499bcb33fb2"}'),
	(3, 1798703752809, 4, 1, 'tool.finished', '01MB5HJ9K92ZHHZZF2HQPTES6Z', '01MB5HJ9K49D4VKYG7VA08SGAG', '{"callId":"c1","taskId":"@root","attempt":1,"status":"ok","observation":"The folder has no surety.contract.yaml.","facts":{"alwaysProtected":["surety.contract.yaml","surety.config.*"],"volume":"88d42c8f-5742-4733-b7b2-3b40c7eb1023"}}'),
	(3, 1798703752815, 5, 1, 'contract.extended', '01MB5HJ9KFJBYCT2C0CKNE9ZK0', '01MB5HJ9K92ZHHZZF2HQPTES6Z', '{"source":"runtime","clauses":[],"guards":[{"kind":"protect","globs":["surety.contract.yaml","surety.config.*"],"source":"runtime"}]}'),
	(3, 1798703752815, 6, 1, 'route.decided', '01MB5HJ9KFJBYCT2C0CKNE9ZK1', '01MB5HJ9KFJBYCT2C0CKNE9ZK0', '{"route":"loop","by":"rule","reason":"No other route applies."}'),
	(3, 1798703752815, 8, 1, 'task.started', '01MB5HJ9KFJBYCT2C0CKNE9ZK3', '01MB5HJ9KFJBYCT2C0CKNE9ZK2', '{"taskId":"@root","planVersion":1}'),
	(3, 1798703752815, 9, 1, 'model.requested', '01MB5HJ9KFJBYCT2C0CKNE9ZK4', '01MB5HJ9KFJBYCT2C0CKNE9ZK3', '{"taskId":"@root","request":1,"purpose":"step","attempt":1,"worker":"01MB5HJ3VD39HBSDRQKARMS86P","timeoutMs":600000,"provider":"127.0.0.1:40781","model":"scripted","manifest":{"preamble":"802d6c0006a3c23966bc597cb5f37e25876debde5228ebfdb81e0e2fd0f5dd96","history":{"from":1,"to":8},"included":{"tools":1243,"instructions":5,"contract":62,"request":17,"history":0},"bodySha256":"601a2f004c2c0654f63cfe41c71a8e99339113111798b7af886222f2ce5263cb"}}'),
	(3, 1798703752833, 10, 1, 'model.responded', '01MB5HJ9M1P9NWXBHDBTHAV4PR', '01MB5HJ9KFJBYCT2C0CKNE9ZK4', '{"taskId":"@root","request":1,"purpose":"step","text":"","calls":[{"callId":"c2","providerId":"call_6_0"}],"finish":"tool_calls","usage":{"inputTokens":1084,"outputTokens":10},"raw":{"sha256":"c93b5d3f3f3f0b294730d5150afa2a00837a68356242342d6a4debd98b247989","bytes":1049,"mediaType":"text/event-stream"},"latencyMs":12,"providerRequestId":"req_6","providerResponseId":"chatcmpl-6"}'),
	(3, 1798703752833, 11, 1, 'tool.requested', '01MB5HJ9M1P9NWXBHDBTHAV4PS', '01MB5HJ9M1P9NWXBHDBTHAV4PR', '{"callId":"c2","taskId":"@root","tool":"read_file","arguments":{"path":"src/sum.sh"},"origin":"model","folder":"read"}'),
	(3, 1798703752843, 12, 1, 'tool.started', '01MB5HJ9MBBNJ3M78D06X8V18D', '01MB5HJ9M1P9NWXBHDBTHAV4PS', '{"callId":"c2","attempt":1,"worker":"01MB5HJ53JMP2CN1H6CPNBHDA8","timeoutMs":60000,"toolVersion":"1","effect":"read","confined":true,"volume":"01f12f47-b96f-44a7-aa2e-e499bcb33fb2"}'),
	(3, 1798703752843, 13, 1, 'tool.finished', '01MB5HJ9MBBNJ3M78D06X8V18E', '01MB5HJ9MBBNJ3M78D06X8V18D', '{"callId":"c2","taskId":"@root","attempt":1,"status":"ok","observation":"src/sum.sh: lines 1-1 of 1, hash be16e08aa6dff9efd93597b0573aa693d50f96cce4d1261088bddfe7e6b4f95f\necho $(($1 + $2))","facts":{"path":"src/sum.sh","hash":"be16e08aa6dff9efd93597b0573aa693d50f96cce4d1261088bddfe7e6b4f95f","lines":1},"evidence":[{"kind":"file","uri":"file:src/sum.sh#L1-L1","summary":"src/sum.sh at hash be16e08aa6dff9efd93597b0573aa693d50f96cce4d1261088bddfe7e6b4f95f","artifact":{"sha256":"be16e08aa6dff9efd93597b0573aa693d50f96cce4d1261088bddfe7e6b4f95f","mediaType":"text/plain","bytes":18}}],"seen":{"src/sum.sh":"be16e08aa6dff9efd93597b0573aa693d50f96cce4d1261088bddfe7e6b4f95f"}}'),
	(3, 1798703752846, 14, 1, 'model.requested', '01MB5HJ9MEK1SDFYPC92EYJ7FW', '01MB5HJ9MBBNJ3M78D06X8V18E', '{"taskId":"@root","request":2,"purpose":"step","attempt":1,"worker":"01MB5HJ3VD39HBSDRQKARMS86P","timeoutMs":600000,"provider":"127.0.0.1:40781","model":"scripted","manifest":{"preamble":"802d6c0006a3c23966bc597cb5f37e25876debde5228ebfdb81e0e2fd0f5dd96","history":{"from":1,"to":13},"included":{"tools":1243,"instructions":5,"contract":62,"request":17,"history":85},"bodySha256":"6d668ee8834d0d041126129b081a4f3b0b076f0619f8b98cb3dd5137329043d1"}}'),
	(3, 1798703752856, 15, 1, 'model.responded', '01MB5HJ9MRRAC1G6AXKHWDVZXS', '01MB5HJ9MEK1SDFYPC92EYJ7FW', '{"taskId":"@root","request":2,"purpose":"step","text":"","calls":[{"callId":"c3","providerId":"call_7_0"}],"finish":"tool_calls","usage":{"inputTokens":1167,"outputTokens":11},"raw":{"sha256":"7602349a249524050b8d54299b4b51e2d360a767bf97e3f920ff44b1566ba13e","bytes":1054,"mediaType":"text/event-stream"},"latencyMs":6,"providerRequestId":"req_7","providerResponseId":"chatcmpl-7"}'),
	(3, 1798703752856, 16, 1, 'tool.requested', '01MB5HJ9MRRAC1G6AXKHWDVZXT', '01MB5HJ9MRRAC1G6AXKHWDVZXS', '{"callId":"c3","taskId":"@root","tool":"refund","arguments":{"orderId":"A","cents":100},"origin":"model"}'),
	(3, 1798703752861, 17, 1, 'approval.requested', '01MB5HJ9MXTH4S767ZRH2ZKXN9', '01MB5HJ9MRRAC1G6AXKHWDVZXT', '{"callId":"c3","approvalId":"waiting.c3","tool":"refund","toolVersion":"1","arguments":{"orderId":"A","cents":100},"reason":"refund asks for approval.","userId":"operator","agent":{"id":"clerk","version":"1"}}'),
	(4, 1798703752879, 1, 1, 'run.accepted', '01MB5HJ9NFNMS2D3CRN2NA3TA1', NULL, '{"agent":{"id":"mender","version":"1"},"userId":"operator","inputHash":"a975fe5d185a8edc2d13155e264b02633708f4216751ba4050992dcf74713580","request":[{"type":"text","text":"Wait for the payment."}],"budget":{"maxModelCalls":100,"maxToolCalls":300,"maxRepairs":3},"workflow":[{"id":"paid","kind":"signal","name":"order.paid"}]}'),
	(4, 1798703752893, 2, 1, 'tool.requested', '01MB5HJ9NX2DC2XCWVGX03VS1F', '01MB5HJ9NFNMS2D3CRN2NA3TA1', '{"callId":"c1","taskId":"@root","tool":"@survey","arguments":{},"origin":"runtime"}'),
	(4, 1798703752901, 3, 1, 'tool.started', '01MB5HJ9P5F9A84SKXESPBAF9W', '01MB5HJ9NX2DC2XCWVGX03VS1F', '{"callId":"c1","attempt":1,"worker":"01MB5HJ53JMP2CN1H6CPNBHDA8","timeoutMs":60000,"toolVersion":"1","effect":"read","volume":"01f12f47-b96f-44a7-aa2e-e499bcb33fb2"}'),
	(4, 1798703752910, 4, 1, 'tool.finished', '01MB5HJ9PEHKF924J2DQAHN91E', '01MB5HJ9P5F9A84SKXESPBAF9W', '{"callId":"c1","taskId":"@root","attempt":1,"status":"ok","observation":"The folder has no surety.contract.yaml.","facts":{"alwaysProtected":["surety.contract.yaml","surety.config.*"],"volume":"88d42c8f-5742-4733-b7b2-3b40c7eb1023"}}'),
	(4, 1798703752915, 5, 1, 'contract.extended', '01MB5HJ9PK8SYFW98CGQ24MDJ2', '01MB5HJ9PEHKF924J2DQAHN91E', '{"source":"runtime","clauses":[],"guards":[{"kind":"protect","globs":["surety.contract.yaml","surety.config.*"],"source":"runtime"}]}'),
	(4, 1798703752915, 6, 1, 'route.decided', '01MB5HJ9PK8SYFW98CGQ24MDJ3', '01MB5HJ9PK8SYFW98CGQ24MDJ2', '{"route":"workflow","by":"rule","reason":"The input brings its own plan."}'),
	(4, 1798703752915, 7, 1, 'plan.committed', '01MB5HJ9PK8SYFW98CGQ24MDJ4', '01MB5HJ9PK8SYFW98CGQ24MDJ3', '{"version":1,"tasks":[{"id":"paid","kind":"signal","name":"order.paid"}],"concurrency":8}'),
	(4, 1798703752915, 8, 1, 'task.started', '01MB5HJ9PK8SYFW98CGQ24MDJ5', '01MB5HJ9PK8SYFW98CGQ24MDJ4', '{"taskId":"@root","planVersion":1}'),
	(4, 1798703752919, 9, 1, 'task.started', '01MB5HJ9PQ6R8NZK6MV9721QPF', '01MB5HJ9PK8SYFW98CGQ24MDJ5', '{"taskId":"paid","planVersion":1}'),
	(4, 1798703752922, 10, 1, 'tool.requested', '01MB5HJ9PTJ4WBB6H8MCZ1DZB8', '01MB5HJ9PQ6R8NZK6MV9721QPF', '{"callId":"c2","taskId":"paid","tool":"@signal","arguments":{"name":"order.paid"},"origin":"task"}'),
	(4, 1798703752931, 11, 1, 'tool.started', '01MB5HJ9Q3AST3FPB9AVMQS36W', '01MB5HJ9PTJ4WBB6H8MCZ1DZB8', '{"callId":"c2","attempt":1,"worker":"01MB5HJ53JMP2CN1H6CPNBHDA8","timeoutMs":60000,"toolVersion":"1","effect":"read"}'),
	(4, 1798703752933, 12, 1, 'wait.started', '01MB5HJ9Q551CZNPTVXGVH3RGY', '01MB5HJ9Q3AST3FPB9AVMQS36W', '{"callId":"c2","attempt":1,"signal":"order.paid"}');

INSERT INTO surety.feed VALUES
	(2, '2026-12-31 07:55:52.509739+00', 26, NULL),
	(1, '2026-12-31 07:55:52.778283+00', 50, NULL),
	(3, '2026-12-31 07:55:53.048757+00', 17, NULL),
	(4, '2026-12-31 07:55:53.048757+00', 12, NULL);

INSERT INTO surety.folders VALUES
	('default', '01f12f47-b96f-44a7-aa2e-e499bcb33fb2');

INSERT INTO surety.format VALUES
	(2);

INSERT INTO surety.memories OVERRIDING SYSTEM VALUE VALUES
	(1, 1798703752706, 'default', '01MB5HJ9G1AVP3W5SY56GQ5AYW', 'u1', 'finished', 'c2', '\x40020b295a17eae5b4c1950c7cb5c8de8d5c266c6de8643376b75b360d8f4f7d', '"Likes exact sums."', '''exact'' ''likes'' ''sums''');

INSERT INTO surety.migrations VALUES
	(1, 1, 'record', '2026-12-31 07:55:46.686361+00'),
	(3, 1, 'conversation tokens', '2026-12-31 07:55:46.686361+00'),
	(4, 1, 'model queue', '2026-12-31 07:55:46.686361+00'),
	(5, 1, 'triggers', '2026-12-31 07:55:46.686361+00'),
	(6, 1, 'search', '2026-12-31 07:55:46.686361+00'),
	(7, 1, 'usage', '2026-12-31 07:55:46.686361+00'),
	(8, 1, 'fleet', '2026-12-31 07:55:46.686361+00'),
	(2, 2, 'format', '2026-12-31 07:55:46.686361+00');

INSERT INTO surety.run_artifacts VALUES
	(1, '\x96b8b649a5cdf88e55424884ea75bd4b1998eafd89d5bed04777015337b49521'),
	(1, '\xc24956ebf509ce200648499b53b805d2cd60fb5c6bbedf03cb2b6d686f2aa566'),
	(1, '\x78ced730b7b6cc26480cbd0de00c31e6b7e537afc38abe27c4a349ded25e3327'),
	(2, '\x96b8b649a5cdf88e55424884ea75bd4b1998eafd89d5bed04777015337b49521'),
	(2, '\xd59519beaea353a94a8e85bfc28599100b026eee9133059c7cdc69cbd59502b9'),
	(2, '\x48049141892c8d5eec1ecf0f06bce381cb37cf6a8ff8a7623a73caad3aa7e9e6'),
	(2, '\xf69dcf154aea9659d7645a5c32d8c1981b5b9de07584ff86f123dc52652b8814'),
	(2, '\x746951991c3a94f3320e4d59fdb9c844942095aee4b8ffe8d648edce7fd1899c'),
	(2, '\x66addd7ed39145e2c1cc3eb43a8b4d0e96005350f5bae4d33c1736a828987ea3'),
	(2, '\x9173326915242a7d6839ac232abb30730e091a6e4af6a3e1a58fb3a1a6c67139'),
	(2, '\xd3426bbef640217f1cb9001f5a10d772494798d0d381d1d14d8eea759330678f'),
	(1, '\xdd40d8f0885b1e28a5a853bea4c70c29e85e829befd831e537124eedcd68c598'),
	(1, '\x60fef968f5fe8d4ed1b84a4e31a413184f83ca63202e49ec446366a3bfa0cda9'),
	(1, '\x36d67ea5343d1cbf7a20ca2a5376d46dbda8a01b4ab28ce2b58b36e32bfe6a7e'),
	(1, '\x771d89c659b68434fea2a113876732eb29c4b6c5485d56611f9e18fe3e4a347b'),
	(3, '\x802d6c0006a3c23966bc597cb5f37e25876debde5228ebfdb81e0e2fd0f5dd96'),
	(3, '\xc93b5d3f3f3f0b294730d5150afa2a00837a68356242342d6a4debd98b247989'),
	(3, '\xbe16e08aa6dff9efd93597b0573aa693d50f96cce4d1261088bddfe7e6b4f95f'),
	(3, '\x7602349a249524050b8d54299b4b51e2d360a767bf97e3f920ff44b1566ba13e');

INSERT INTO surety.run_search VALUES
	(2, 'completed', '''01mb5hj8s9g2xf98bx9h59dkny'' ''=plan=gold'' ''gold'' ''mender'' ''sum'' ''the'' ''u1'' ''修'' ''修复'' ''复'''),
	(1, 'completed', '''=plan=gold'' ''finished'' ''gold'' ''main'' ''mend'' ''sum'' ''sums'' ''the'' ''u1'''),
	(3, NULL, '''a'' ''clerk'' ''operator'' ''order'' ''refund'' ''waiting'''),
	(4, NULL, '''for'' ''mender'' ''operator'' ''payment'' ''sleeping'' ''the'' ''wait''');

INSERT INTO surety.runs OVERRIDING SYSTEM VALUE VALUES
	(2, 1798703751978, 1798703752217, NULL, NULL, NULL, 26, 0, 0, true, false, false, false, 'default', '01MB5HJ8S9G2XF98BX9H59DKNY', 'finished', 'mender', '1', 'u1', NULL, 'finished', '{}', '{"agent":{"id":"mender","version":"1"},"userId":"u1","labels":{"plan":"gold"},"rootRunId":"finished","parentRunId":"finished","title":"修复 the sum.","status":"finished","outcome":"completed","busy":false,"ready":{},"workers":[],"volume":"01f12f47-b96f-44a7-aa2e-e499bcb33fb2","asks":0,"unknownTools":[]}', NULL),
	(3, 1798703752759, 1798703752861, NULL, NULL, NULL, 17, 0, 0, false, true, false, false, 'default', 'waiting', 'waiting', 'clerk', '1', 'operator', NULL, 'waiting', '{}', '{"agent":{"id":"clerk","version":"1"},"userId":"operator","rootRunId":"waiting","title":"Refund order A.","status":"waiting","busy":false,"ready":{},"workers":[],"volume":"01f12f47-b96f-44a7-aa2e-e499bcb33fb2","asks":1,"unknownTools":[]}', NULL),
	(1, 1798703750908, 1798703752706, NULL, NULL, NULL, 50, 0, 0, true, false, false, false, 'default', 'finished', 'finished', 'main', '1', 'u1', 'sums', 'finished', '{}', '{"agent":{"id":"main","version":"1"},"userId":"u1","conversationId":"sums","labels":{"plan":"gold"},"rootRunId":"finished","title":"Mend the sum.","status":"finished","outcome":"completed","busy":false,"ready":{},"workers":[],"volume":"01f12f47-b96f-44a7-aa2e-e499bcb33fb2","asks":0,"unknownTools":[],"wrote":[]}', NULL),
	(4, 1798703752879, 1798703752933, NULL, NULL, NULL, 12, 0, 0, false, false, false, false, 'default', 'sleeping', 'sleeping', 'mender', '1', 'operator', NULL, 'waiting', '{}', '{"agent":{"id":"mender","version":"1"},"userId":"operator","rootRunId":"sleeping","title":"Wait for the payment.","status":"waiting","busy":false,"ready":{},"sleep":{"signals":["order.paid"]},"workers":[],"volume":"01f12f47-b96f-44a7-aa2e-e499bcb33fb2","asks":0,"unknownTools":[]}', NULL);

INSERT INTO surety.schedules VALUES
	(NULL, false, 'default', 'nightly', '01MB5HJ9T8916F6PCXV33A7NJN', 'operator', '{}', '{"definition":{"cron":"0 2 * * *","timezone":"Europe/Berlin","input":{"request":"Refund order B.","agentId":"clerk"},"overlap":"skip","paused":true},"userId":"operator","uploads":[],"fromConfig":false,"workspaceId":"default","id":"nightly","revision":"01MB5HJ9T8916F6PCXV33A7NJN"}');

INSERT INTO surety.tickets VALUES
	('2026-12-31 07:55:50.947282+00', '2026-12-31 07:55:51.009103+00', '2026-12-31 07:55:52.717478+00', 3, 'default', 'finished', 'conversation', 'conversation:sums', '{"id":"conversation","resource":"conversation:sums","scope":["u1"]}'),
	('2026-12-31 07:55:51.839984+00', '2026-12-31 07:55:51.84996+00', '2026-12-31 07:55:52.717502+00', 23, 'default', 'finished', 'folder', 'folder', '{"id":"folder","resource":"folder","scope":["**"]}');

INSERT INTO surety.usage VALUES
	(1, 4191, 48, 0, '2026-12-28', 'week', false, 'agent', 'default', 'main', NULL),
	(3, 9956, 103, 0, '2026-12-31', 'day', false, 'model', 'default', 'scripted', NULL),
	(2, 2251, 21, 0, '2026-12-01', 'month', false, 'user', 'default', 'operator', 'operator'),
	(1, 2251, 21, 0, '2026-12-01', 'month', false, 'agent', 'default', 'clerk', NULL),
	(2, 2251, 21, 0, '2026-12-31', 'day', false, 'user', 'default', 'operator', 'operator'),
	(1, 2251, 21, 0, '2026-12-31', 'day', false, 'agent', 'default', 'clerk', NULL),
	(2, 3514, 34, 0, '2026-12-28', 'week', false, 'agent', 'default', 'mender', NULL),
	(1, 4191, 48, 0, '2026-12-31', 'day', false, 'agent', 'default', 'main', NULL),
	(2, 7705, 82, 0, '2026-12-31', 'day', false, 'label.plan', 'default', 'gold', 'u1'),
	(2, 7705, 82, 0, '2026-12-28', 'week', false, 'label.plan', 'default', 'gold', 'u1'),
	(1, 2251, 21, 0, '2026-12-28', 'week', false, 'agent', 'default', 'clerk', NULL),
	(1, 4191, 48, 0, '2026-12-01', 'month', false, 'agent', 'default', 'main', NULL),
	(2, 3514, 34, 0, '2026-12-31', 'day', false, 'agent', 'default', 'mender', NULL),
	(2, 7705, 82, 0, '2026-12-01', 'month', false, 'label.plan', 'default', 'gold', 'u1'),
	(3, 9956, 103, 0, '2026-12-28', 'week', false, 'model', 'default', 'scripted', NULL),
	(2, 7705, 82, 0, '2026-12-28', 'week', false, 'user', 'default', 'u1', 'u1'),
	(2, 7705, 82, 0, '2026-12-31', 'day', false, 'user', 'default', 'u1', 'u1'),
	(3, 9956, 103, 0, '2026-12-01', 'month', false, 'model', 'default', 'scripted', NULL),
	(2, 7705, 82, 0, '2026-12-01', 'month', false, 'user', 'default', 'u1', 'u1'),
	(2, 2251, 21, 0, '2026-12-28', 'week', false, 'user', 'default', 'operator', 'operator'),
	(2, 3514, 34, 0, '2026-12-01', 'month', false, 'agent', 'default', 'mender', NULL);

INSERT INTO surety.workspaces VALUES
	('2026-12-31 07:55:50.812238+00', 'default');

SELECT pg_catalog.setval('surety.agent_changes_position_seq', 6, true);

SELECT pg_catalog.setval('surety.agent_versions_position_seq', 3, true);

SELECT pg_catalog.setval('surety.deliveries_position_seq', 1, false);

SELECT pg_catalog.setval('surety.keys_position_seq', 1, false);

SELECT pg_catalog.setval('surety.memories_position_seq', 1, true);

SELECT pg_catalog.setval('surety.model_queue_position_seq', 1, false);

SELECT pg_catalog.setval('surety.runs_id_seq', 4, true);

SELECT pg_catalog.setval('surety.webhooks_position_seq', 1, false);

ALTER TABLE ONLY surety.active_agents
    ADD CONSTRAINT active_agents_pkey PRIMARY KEY (id);

ALTER TABLE ONLY surety.agent_changes
    ADD CONSTRAINT agent_changes_pkey PRIMARY KEY ("position");

ALTER TABLE ONLY surety.agent_versions
    ADD CONSTRAINT agent_versions_pkey PRIMARY KEY (id, version);

ALTER TABLE ONLY surety.artifacts
    ADD CONSTRAINT artifacts_pkey PRIMARY KEY (sha256, workspace_id);

ALTER TABLE ONLY surety.deliveries
    ADD CONSTRAINT deliveries_pkey PRIMARY KEY (webhook_id, id);

ALTER TABLE ONLY surety.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (run, seq);

ALTER TABLE ONLY surety.feed
    ADD CONSTRAINT feed_pkey PRIMARY KEY (run);

ALTER TABLE ONLY surety.folders
    ADD CONSTRAINT folders_pkey PRIMARY KEY (workspace_id);

ALTER TABLE ONLY surety.keys
    ADD CONSTRAINT keys_pkey PRIMARY KEY (id);

ALTER TABLE ONLY surety.keys
    ADD CONSTRAINT keys_sha256_key UNIQUE (sha256);

ALTER TABLE ONLY surety.leftovers
    ADD CONSTRAINT leftovers_pkey PRIMARY KEY (workspace_id, run_id);

ALTER TABLE ONLY surety.memories
    ADD CONSTRAINT memories_pkey PRIMARY KEY (workspace_id, id);

ALTER TABLE ONLY surety.memories
    ADD CONSTRAINT memories_workspace_id_user_id_text_sha256_key UNIQUE (workspace_id, user_id, text_sha256);

ALTER TABLE ONLY surety.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (version);

ALTER TABLE ONLY surety.model_queue
    ADD CONSTRAINT model_queue_pkey PRIMARY KEY (id);

ALTER TABLE ONLY surety.object_removals
    ADD CONSTRAINT object_removals_pkey PRIMARY KEY (url);

ALTER TABLE ONLY surety.objects
    ADD CONSTRAINT objects_pkey PRIMARY KEY (url);

ALTER TABLE ONLY surety.outages
    ADD CONSTRAINT outages_pkey PRIMARY KEY (model);

ALTER TABLE ONLY surety.permits
    ADD CONSTRAINT permits_pkey PRIMARY KEY (id);

ALTER TABLE ONLY surety.run_artifacts
    ADD CONSTRAINT run_artifacts_pkey PRIMARY KEY (sha256, run);

ALTER TABLE ONLY surety.run_search
    ADD CONSTRAINT run_search_pkey PRIMARY KEY (run);

ALTER TABLE ONLY surety.runs
    ADD CONSTRAINT runs_pkey PRIMARY KEY (id);

ALTER TABLE ONLY surety.runs
    ADD CONSTRAINT runs_run_id_workspace_id_key UNIQUE (run_id, workspace_id);

ALTER TABLE ONLY surety.schedules
    ADD CONSTRAINT schedules_pkey PRIMARY KEY (workspace_id, id);

ALTER TABLE ONLY surety.snapshots
    ADD CONSTRAINT snapshots_pkey PRIMARY KEY (run, reducer_version);

ALTER TABLE ONLY surety.tickets
    ADD CONSTRAINT tickets_pkey PRIMARY KEY (run_id, workspace_id, seq);

ALTER TABLE ONLY surety.tombstones
    ADD CONSTRAINT tombstones_pkey PRIMARY KEY (workspace_id, run_id);

ALTER TABLE ONLY surety.tombstones
    ADD CONSTRAINT tombstones_run_key UNIQUE (run);

ALTER TABLE ONLY surety.usage
    ADD CONSTRAINT usage_pkey PRIMARY KEY (dimension, workspace_id, span, day, key, is_eval);

ALTER TABLE ONLY surety.webhooks
    ADD CONSTRAINT webhooks_pkey PRIMARY KEY (id);

ALTER TABLE ONLY surety.workers
    ADD CONSTRAINT workers_pkey PRIMARY KEY (id);

ALTER TABLE ONLY surety.workspaces
    ADD CONSTRAINT workspaces_pkey PRIMARY KEY (id);

CREATE INDEX artifacts_by_object ON surety.artifacts USING btree (object) WHERE (object IS NOT NULL);

CREATE INDEX artifacts_uploaded ON surety.artifacts USING btree (uploaded_at) WHERE (uploaded_at IS NOT NULL);

CREATE INDEX deliveries_by_age ON surety.deliveries USING btree (webhook_id, "position");

CREATE INDEX deliveries_by_run ON surety.deliveries USING btree (run);

CREATE INDEX deliveries_pending ON surety.deliveries USING btree (webhook_id, next_attempt_at) WHERE (next_attempt_at IS NOT NULL);

CREATE INDEX feed_rewinding ON surety.feed USING btree (run) WHERE (rewind_to IS NOT NULL);

CREATE UNIQUE INDEX format_is_one_row ON surety.format USING btree ((true));

CREATE INDEX keys_by_workspace ON surety.keys USING btree (workspace_id);

CREATE INDEX keys_expiring ON surety.keys USING btree (expires_at) WHERE (run_id IS NOT NULL);

CREATE INDEX keys_of_conversations_expiring ON surety.keys USING btree (expires_at) WHERE (conversation IS NOT NULL);

CREATE INDEX memories_by_age ON surety.memories USING btree (workspace_id, at, "position");

CREATE INDEX model_queue_by_workspace ON surety.model_queue USING btree (model, workspace_id, turn);

CREATE INDEX model_queue_in_order ON surety.model_queue USING btree (model, turn, "position");

CREATE INDEX permits_by_age ON surety.permits USING btree (granted_at);

CREATE INDEX run_artifacts_by_run ON surety.run_artifacts USING btree (run);

CREATE INDEX run_search_by_terms ON surety.run_search USING gin (terms) WITH (gin_pending_list_limit='256');

CREATE INDEX runs_by_conversation ON surety.runs USING btree (conversation_id, id) WHERE (conversation_id IS NOT NULL);

CREATE INDEX runs_by_root ON surety.runs USING btree (root_run_id);

CREATE INDEX runs_by_user ON surety.runs USING btree (user_id, id);

CREATE INDEX runs_by_workspace ON surety.runs USING btree (workspace_id, id) WHERE (id > 0);

CREATE INDEX runs_needing_answer ON surety.runs USING btree (workspace_id, id) WHERE needs_answer;

CREATE INDEX runs_needing_resolution ON surety.runs USING btree (workspace_id, id) WHERE needs_resolution;

CREATE INDEX runs_to_sweep ON surety.runs USING btree (sweep_at) WHERE (sweep_at IS NOT NULL);

CREATE INDEX runs_unfinished ON surety.runs USING btree (workspace_id, id) WHERE (NOT finished);

CREATE INDEX runs_unpublished ON surety.runs USING btree (id) WHERE unpublished;

CREATE INDEX schedules_waking ON surety.schedules USING btree (wake_at) WHERE (wake_at IS NOT NULL);

CREATE INDEX tickets_of_folder ON surety.tickets USING btree (workspace_id, released_at) WHERE (resource = 'folder'::text);

CREATE INDEX tickets_queued ON surety.tickets USING btree (resource, workspace_id, queued_at) WHERE (released_at IS NULL);

CREATE INDEX webhooks_by_workspace ON surety.webhooks USING btree (workspace_id);

CREATE TRIGGER format_fence BEFORE INSERT ON surety.agent_versions FOR EACH STATEMENT WHEN ((COALESCE(current_setting('surety.format'::text, true), ''::text) < '2'::text)) EXECUTE FUNCTION surety.refuse_older_release();

CREATE TRIGGER format_fence BEFORE INSERT ON surety.events FOR EACH STATEMENT WHEN ((COALESCE(current_setting('surety.format'::text, true), ''::text) < '2'::text)) EXECUTE FUNCTION surety.refuse_older_release();

CREATE TRIGGER format_fence BEFORE INSERT ON surety.workers FOR EACH STATEMENT WHEN ((COALESCE(current_setting('surety.format'::text, true), ''::text) < '2'::text)) EXECUTE FUNCTION surety.refuse_older_release();

CREATE TRIGGER immutable BEFORE UPDATE OR TRUNCATE ON surety.events FOR EACH STATEMENT EXECUTE FUNCTION surety.refuse_change();

CREATE TRIGGER index_accepted AFTER INSERT ON surety.runs FOR EACH ROW EXECUTE FUNCTION surety.index_run();

CREATE TRIGGER index_finished AFTER UPDATE OF finished ON surety.runs FOR EACH ROW WHEN ((new.finished <> old.finished)) EXECUTE FUNCTION surety.index_run();

CREATE TRIGGER note_uncounted AFTER INSERT ON surety.events FOR EACH ROW WHEN ((new.type = ANY (ARRAY['run.accepted'::text, 'model.responded'::text, 'model.failed'::text]))) EXECUTE FUNCTION surety.note_uncounted();

CREATE TRIGGER purged_only AFTER DELETE ON surety.events REFERENCING OLD TABLE AS deleted FOR EACH STATEMENT EXECUTE FUNCTION surety.refuse_change();

ALTER TABLE ONLY surety.active_agents
    ADD CONSTRAINT active_agents_id_version_fkey FOREIGN KEY (id, version) REFERENCES surety.agent_versions(id, version);

ALTER TABLE ONLY surety.deliveries
    ADD CONSTRAINT deliveries_run_fkey FOREIGN KEY (run) REFERENCES surety.runs(id) ON DELETE CASCADE;

ALTER TABLE ONLY surety.feed
    ADD CONSTRAINT feed_run_fkey FOREIGN KEY (run) REFERENCES surety.runs(id) ON DELETE CASCADE;

ALTER TABLE ONLY surety.artifacts
    ADD CONSTRAINT object_is_stored FOREIGN KEY (object) REFERENCES surety.objects(url);

ALTER TABLE ONLY surety.run_search
    ADD CONSTRAINT run_search_run_fkey FOREIGN KEY (run) REFERENCES surety.runs(id) ON DELETE CASCADE;

ALTER TABLE ONLY surety.snapshots
    ADD CONSTRAINT snapshots_run_fkey FOREIGN KEY (run) REFERENCES surety.runs(id) ON DELETE CASCADE;
