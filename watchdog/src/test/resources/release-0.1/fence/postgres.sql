-- The fence as release 0.1 installed and proved it on PostgreSQL 17.10, read back from the server.
-- The table pinned.scratch is exempt. The fence remembers versions 0 to 2 of pinned.orders, which is at version 3.
INSERT INTO "DBS" ("DB_ID", "NAME", "DB_LOCATION_URI", "CTLG_NAME") VALUES (900001, 'pinned', 's3://lake/pinned', 'hive');
INSERT INTO "TBLS" ("TBL_ID", "CREATE_TIME", "DB_ID", "LAST_ACCESS_TIME", "RETENTION", "TBL_NAME", "TBL_TYPE") VALUES (900001, 0, 900001, 0, 0, 'orders', 'EXTERNAL_TABLE');
INSERT INTO "TABLE_PARAMS" VALUES (900001, 'metadata_location', 's3://lake/pinned/orders/metadata/00003-0c1d2e3f-0000-4000-8000-000000000003.metadata.json');

CREATE OR REPLACE FUNCTION public.lockwatch_fence_1()
 RETURNS trigger
 LANGUAGE plpgsql
 SECURITY DEFINER
 SET search_path TO 'public', 'pg_temp'
AS $function$
DECLARE
  old_file text;
  new_file text;
  old_version bigint;
  new_version bigint;
  never_landed boolean := false;
  -- If one of the fence's tables has been dropped, ordinary commits go on.
  remembers boolean;
BEGIN
  -- With datanucleus.cache.collections=false, the metastore deletes the parameters and inserts them again.
  IF TG_OP = 'DELETE' THEN
    IF OLD."PARAM_KEY" = 'metadata_location' THEN
      PERFORM set_config('lockwatch.deleted', OLD."TBL_ID" || ' ' || OLD."PARAM_VALUE", true);
    END IF;
    RETURN OLD;
  END IF;
  IF NEW."PARAM_KEY" <> 'metadata_location' THEN
    RETURN NEW;
  END IF;
  IF TG_OP = 'UPDATE' THEN
    old_file := OLD."PARAM_VALUE";
  ELSE
    old_file := substring(current_setting('lockwatch.deleted', true) FROM '^' || NEW."TBL_ID" || ' (.*)');
  END IF;
  old_file := regexp_replace(old_file, '.*/', '');
  new_file := regexp_replace(NEW."PARAM_VALUE", '.*/', '');
  IF (old_file <> new_file AND old_file ~ '^[0-9]{1,9}-.{0,200}[.]metadata[.]json([.]gz)?$' AND new_file ~ '^[0-9]{1,9}-.{0,200}[.]metadata[.]json([.]gz)?$') IS NOT TRUE THEN
    RETURN NEW;
  END IF;
  old_version := split_part(old_file, '-', 1);
  new_version := split_part(new_file, '-', 1);
  remembers := to_regclass('lockwatch_fence_memory') IS NOT NULL;
  IF new_version = old_version + 1 THEN
    IF remembers THEN
      INSERT INTO lockwatch_fence_memory
      VALUES (abs(hashtext(NEW."TBL_ID" || '/' || old_version) % 100000), NEW."TBL_ID", old_version, old_file)
      ON CONFLICT (slot) DO UPDATE SET tbl_id = excluded.tbl_id, version = excluded.version, file_name = excluded.file_name;
    END IF;
    RETURN NEW;
  END IF;
  -- A view that is replaced may start again at version 0, as Trino's materialized views do.
  IF new_version = 0 AND EXISTS (SELECT FROM "TBLS" WHERE "TBL_ID" = NEW."TBL_ID" AND "TBL_TYPE" = 'VIRTUAL_VIEW') THEN
    RETURN NEW;
  END IF;
  IF to_regclass('lockwatch_fence_exempt') IS NOT NULL THEN
    IF EXISTS (SELECT FROM "TBLS" t JOIN "DBS" d USING ("DB_ID")
               JOIN lockwatch_fence_exempt e ON e.table_name = lower(d."NAME" || '.' || t."TBL_NAME")
               WHERE t."TBL_ID" = NEW."TBL_ID") THEN
      RETURN NEW;
    END IF;
  END IF;
  IF remembers THEN
    never_landed := EXISTS (SELECT FROM lockwatch_fence_memory
                            WHERE slot = abs(hashtext(NEW."TBL_ID" || '/' || new_version) % 100000)
                              AND tbl_id = NEW."TBL_ID" AND version = new_version AND file_name <> new_file);
  END IF;
  -- On the first text Iceberg deletes its files and retries, so it is only for a swap that surely never landed.
  RAISE EXCEPTION USING ERRCODE = '23000', MESSAGE = CASE WHEN never_landed OR new_version >= old_version
    THEN 'The table has been modified. The parameter value for key ''metadata_location'' is version ' || old_version
    ELSE 'Version ' || new_version || ' may have been committed before; the table is at version ' || old_version
  END || ' (lockwatch fence)';
END $function$;
REVOKE ALL ON FUNCTION public.lockwatch_fence_1() FROM PUBLIC;

CREATE TABLE public.lockwatch_fence_exempt (
    table_name text NOT NULL
);
CREATE TABLE public.lockwatch_fence_proof (
    digest text NOT NULL,
    proven_at bigint NOT NULL
);
CREATE VIEW public.lockwatch_fence AS
 SELECT 1 AS version,
    installed.digest,
    proof.proven_at,
    exempt.table_name AS exempt_table
   FROM ((( SELECT ((count(*) || ':'::text) || COALESCE(sum(hashtext((t.tgtype || p.prosrc))), (0)::bigint)) AS digest
           FROM ((pg_trigger t
             JOIN pg_proc p ON ((p.oid = t.tgfoid)))
             JOIN pg_class c ON ((c.oid = t.tgrelid)))
          WHERE ((c.relname = 'TABLE_PARAMS'::name) AND (t.tgname ~~ 'lockwatch_fence%'::text) AND (t.tgenabled = ANY (ARRAY['O'::"char", 'A'::"char"])) AND (c.relnamespace = ( SELECT pg_class.relnamespace
                   FROM pg_class
                  WHERE (pg_class.oid = ('public.lockwatch_fence_proof'::regclass)::oid))))) installed
     LEFT JOIN public.lockwatch_fence_proof proof ON ((proof.digest = installed.digest)))
     LEFT JOIN public.lockwatch_fence_exempt exempt ON (true));
CREATE TABLE public.lockwatch_fence_memory (
    slot integer NOT NULL,
    tbl_id bigint NOT NULL,
    version bigint NOT NULL,
    file_name text NOT NULL
);
INSERT INTO public.lockwatch_fence_exempt (table_name) VALUES ('pinned.scratch');
INSERT INTO public.lockwatch_fence_memory (slot, tbl_id, version, file_name) VALUES (14303, 1, 0, '00000-first.metadata.json');
INSERT INTO public.lockwatch_fence_memory (slot, tbl_id, version, file_name) VALUES (4945, 900001, 0, '00000-0c1d2e3f-0000-4000-8000-000000000000.metadata.json');
INSERT INTO public.lockwatch_fence_memory (slot, tbl_id, version, file_name) VALUES (46553, 900001, 1, '00001-0c1d2e3f-0000-4000-8000-000000000001.metadata.json');
INSERT INTO public.lockwatch_fence_memory (slot, tbl_id, version, file_name) VALUES (30765, 900001, 2, '00002-0c1d2e3f-0000-4000-8000-000000000002.metadata.json');
INSERT INTO public.lockwatch_fence_proof (digest, proven_at) VALUES ('3:-2326036909', 1798601729000);
ALTER TABLE ONLY public.lockwatch_fence_exempt
    ADD CONSTRAINT lockwatch_fence_exempt_pkey PRIMARY KEY (table_name);
ALTER TABLE ONLY public.lockwatch_fence_memory
    ADD CONSTRAINT lockwatch_fence_memory_pkey PRIMARY KEY (slot);
ALTER TABLE ONLY public.lockwatch_fence_proof
    ADD CONSTRAINT lockwatch_fence_proof_pkey PRIMARY KEY (digest);
CREATE TRIGGER lockwatch_fence_1_delete BEFORE DELETE ON public."TABLE_PARAMS" FOR EACH ROW EXECUTE FUNCTION lockwatch_fence_1();
CREATE TRIGGER lockwatch_fence_1_insert BEFORE INSERT ON public."TABLE_PARAMS" FOR EACH ROW EXECUTE FUNCTION lockwatch_fence_1();
CREATE TRIGGER lockwatch_fence_1_update BEFORE UPDATE ON public."TABLE_PARAMS" FOR EACH ROW EXECUTE FUNCTION lockwatch_fence_1();
