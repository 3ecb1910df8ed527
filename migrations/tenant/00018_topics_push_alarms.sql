-- +goose Up
SELECT set_config('search_path', quote_ident(current_schema()) || ', pg_temp', true);

CREATE TABLE "Topics" (
    "Id"         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    "Name"       text COLLATE "C" NOT NULL,
    "Region"     text COLLATE "C" NOT NULL,
    "Arn"        text NOT NULL,
    "Attributes" jsonb NOT NULL,
    "Tags"       jsonb NOT NULL,
    -- Grows with every change to the topic, its subscriptions, or which of their queues exist.
    "Version"    bigint NOT NULL DEFAULT 0,
    "CreatedAt"  timestamptz NOT NULL DEFAULT now(),
    UNIQUE ("Name", "Region")
);

CREATE TABLE "Subscriptions" (
    "Id"         uuid PRIMARY KEY,
    "TopicId"    bigint NOT NULL REFERENCES "Topics" ON DELETE CASCADE,
    -- The ARN of a queue, which need not exist.
    "Endpoint"   text COLLATE "C" NOT NULL,
    "Principal"  text NOT NULL,
    "Attributes" jsonb NOT NULL,
    "Size"       integer NOT NULL,
    UNIQUE ("TopicId", "Endpoint")
);

CREATE INDEX "Subscriptions_Endpoint" ON "Subscriptions" ("Endpoint");

-- What FIFO topics have published in the last five minutes.
CREATE TABLE "TopicDeduplications" (
    "TopicId"   bigint NOT NULL,
    "Seq"       bigint NOT NULL GENERATED ALWAYS AS IDENTITY,
    "ExpiresAt" timestamptz NOT NULL,
    "MessageId" uuid NOT NULL,
    "Key"       text COLLATE "C" NOT NULL,
    PRIMARY KEY ("TopicId", "Key")
) WITH (autovacuum_vacuum_scale_factor = 0.05, vacuum_truncate = false);

CREATE INDEX "TopicDeduplications_Expiry" ON "TopicDeduplications" ("ExpiresAt");

-- A queue that is pushed: the node that does it, and how that goes.
CREATE TABLE "Pushes" (
    "QueueId"       bigint PRIMARY KEY REFERENCES "Queues" ON DELETE CASCADE,
    "Holder"        uuid,
    "LeasedUntil"   timestamptz NOT NULL DEFAULT 'epoch',
    -- The signing secret is derived, and not stored.
    "SecretVersion" integer NOT NULL DEFAULT 0,
    "SucceededAt"   timestamptz,
    "FailedAt"      timestamptz,
    "LastError"     text NOT NULL DEFAULT '',
    "LastErrorEn"   text NOT NULL DEFAULT ''
);

CREATE TABLE "Alarms" (
    "Id"          text PRIMARY KEY,
    "QueueId"     bigint NOT NULL REFERENCES "Queues" ON DELETE CASCADE,
    "Metric"      text NOT NULL CHECK ("Metric" IN ('depth', 'age', 'deadLetters')),
    "Threshold"   bigint NOT NULL,
    "Kind"        text NOT NULL,
    "Address"     bytea NOT NULL, -- sealed
    "Language"    text NOT NULL,
    -- How often it has fired or cleared, so it is firing while this is odd, and how many of those the receiver has had.
    "Changes"     bigint NOT NULL DEFAULT 0,
    "Told"        bigint NOT NULL DEFAULT 0,
    "FiredValue"  bigint NOT NULL DEFAULT 0,
    "FiredAt"     timestamptz,
    "ClearedAt"   timestamptz,
    "LastAboveAt" timestamptz,
    "NotBefore"   timestamptz NOT NULL DEFAULT now(),
    "Failures"    integer NOT NULL DEFAULT 0,
    "LastError"   text NOT NULL DEFAULT '',
    "LastErrorEn" text NOT NULL DEFAULT '',
    "CreatedAt"   timestamptz NOT NULL DEFAULT now()
);

-- sqs_send sends a message as part of the caller's transaction, and returns its id.
-- +goose StatementBegin
CREATE OR REPLACE FUNCTION sqs_send(
    queue text, body text, delay_seconds integer DEFAULT NULL,
    message_group_id text DEFAULT NULL, message_deduplication_id text DEFAULT NULL,
    attributes jsonb DEFAULT NULL, headers jsonb DEFAULT NULL, region text DEFAULT NULL
) RETURNS text LANGUAGE plpgsql SECURITY DEFINER SET search_path FROM CURRENT SET enable_seqscan = off SET jit = off AS $$
DECLARE
    q "Queues";
    tenant_id uuid := right(current_schema(), 32);
    message_id uuid := gen_random_uuid();
    bytes bytea := convert_to(body, 'UTF8');
    extra record;
    lineage text := sqs_lineage(headers);
    size integer;
    delay integer;
    longest_delay integer := 900;
    grace integer := 0;
    dedup_id text := message_deduplication_id;
    dedup_key text;
    first_id uuid;
    pending_id bigint;
    regions text[];
BEGIN
    regions := ARRAY(SELECT "Region" FROM "Queues" WHERE "Name" = queue ORDER BY 1);
    IF region IS NULL AND cardinality(regions) > 1 THEN
        PERFORM sqs_refuse('MissingParameter', format('The queue %L is in several regions (%s), so give the argument region.', queue, array_to_string(regions, ', ')));
    END IF;
    SELECT * INTO q FROM "Queues" WHERE "Name" = queue AND "Region" = coalesce(region, regions[1]);
    IF NOT FOUND THEN
        RAISE undefined_object USING MESSAGE = format('QueueDoesNotExist: There is no queue %L', left(queue, 80))
            || CASE WHEN cardinality(regions) > 0 THEN format(' in that region. It is in %s.', array_to_string(regions, ', ')) ELSE '.' END;
    END IF;
    SELECT * INTO extra FROM sqs_attributes(attributes);
    size := length(bytes) + extra.size;
    delay := (q."Attributes" ->> 'DelaySeconds')::integer;
    IF q."Attributes" ->> 'FifoQueue' IS NULL THEN
        delay := coalesce(delay_seconds, delay);
    END IF;
    IF q."Tags" ->> 'sluice:long-delays' = 'true' THEN
        longest_delay := greatest(longest_delay, (q."Attributes" ->> 'MessageRetentionPeriod')::integer);
        grace := delay;
    END IF;

    IF q."SqlDeniedBy" IS NOT NULL THEN
        RAISE insufficient_privilege USING MESSAGE = format('AccessDenied: sqs:SendMessage on %s is denied by its policy: %s.', q."Arn", q."SqlDeniedBy");
    ELSIF q."Tags" ->> 'sluice:schema' <> '' THEN
        PERFORM sqs_refuse('UnsupportedOperation', 'The queue has a schema, which SQL cannot check.');
    ELSIF q."Attributes" ->> 'SqsManagedSseEnabled' = 'true' OR q."Attributes" ? 'KmsMasterKeyId' THEN
        PERFORM sqs_refuse('UnsupportedOperation', 'The queue is encrypted, and SQL has no key. '
            'Set its SqsManagedSseEnabled to false, with no KmsMasterKeyId, or send over the SQS API.');
    ELSIF coalesce(body, '') = '' THEN
        PERFORM sqs_refuse('MissingParameter', 'The body is empty.');
    ELSIF size > (q."Attributes" ->> 'MaximumMessageSize')::integer THEN
        PERFORM sqs_refuse('InvalidParameterValue', format('The message is %s bytes, and this queue allows %s.', size, q."Attributes" ->> 'MaximumMessageSize'));
    ELSIF body ~ '[\u0001-\u0008\u000B\u000C\u000E-\u001F\uFFFE\uFFFF]' THEN
        PERFORM sqs_refuse('InvalidMessageContents', 'The body holds a character that is not allowed.');
    ELSIF delay_seconds NOT BETWEEN 0 AND longest_delay THEN
        PERFORM sqs_refuse('InvalidParameterValue', format('delay_seconds must be between 0 and %s.', longest_delay));
    ELSIF message_group_id COLLATE "C" !~ '^[!-~]{1,128}$' OR dedup_id COLLATE "C" !~ '^[!-~]{1,128}$' THEN
        PERFORM sqs_refuse('InvalidParameterValue', 'message_group_id and message_deduplication_id must be 1 to 128 ASCII letters, digits or punctuation marks.');
    END IF;

    IF q."Tags" ->> 'sluice:pipeline' <> '' THEN
        lineage := coalesce(lineage, '{}')::jsonb || '{"sluice:mask:contacts": ""}';
    END IF;
    IF grace > 0 THEN
        lineage := coalesce(lineage, '{}')::jsonb || jsonb_build_object('sluice:grace', grace::text);
    END IF;
    IF q."Attributes" ->> 'FifoQueue' IS DISTINCT FROM 'true' THEN
        IF dedup_id IS NOT NULL THEN
            PERFORM sqs_refuse('InvalidParameterValue', 'message_deduplication_id applies to FIFO queues only.');
        END IF;
        INSERT INTO "Messages" ("QueueId", "VisibleAt", "SentAt", "MessageId", "Encrypted", "GroupId", "Lineage", "Body", "Attributes")
        VALUES (q."Id", clock_timestamp() + make_interval(secs => delay), clock_timestamp() + make_interval(secs => grace), message_id, false,
            coalesce(message_group_id, CASE WHEN q."Grouped" THEN '' END), lineage, bytes, extra.encoded);
    ELSE
        IF message_group_id IS NULL THEN
            PERFORM sqs_refuse('MissingParameter', 'A message for a FIFO queue needs message_group_id.');
        ELSIF delay_seconds <> 0 THEN
            PERFORM sqs_refuse('InvalidParameterValue', 'A message in a FIFO queue cannot have its own delay_seconds.');
        ELSIF dedup_id IS NULL AND q."Attributes" ->> 'ContentBasedDeduplication' IS DISTINCT FROM 'true' THEN
            PERFORM sqs_refuse('InvalidParameterValue', 'The queue must have ContentBasedDeduplication enabled, or the message a message_deduplication_id.');
        END IF;
        dedup_id := coalesce(dedup_id, encode(sha256(bytes), 'hex'));
        dedup_key := CASE WHEN q."Attributes" ->> 'DeduplicationScope' = 'messageGroup' THEN message_group_id || ' ' ELSE '' END || dedup_id;
        first_id := coalesce(
            (SELECT "MessageId" FROM "Deduplications"
             WHERE "QueueId" = q."Id" AND "Key" = dedup_key AND ("ExpiresAt" > clock_timestamp()) IS TRUE AND "Seq" > q."PurgedSeq"),
            (SELECT "MessageId" FROM "PendingSends" WHERE "QueueId" = q."Id" AND "Key" = dedup_key LIMIT 1));
        IF first_id IS NULL THEN
            INSERT INTO "PendingSends" ("QueueId", "MessageId", "Delay", "GroupId", "DedupId", "Key", "Lineage", "Body", "Attributes")
            VALUES (q."Id", message_id, make_interval(secs => delay), message_group_id, dedup_id, dedup_key, lineage, bytes, extra.encoded)
            RETURNING "Id" INTO pending_id;
        END IF;
    END IF;

    INSERT INTO control.usage_inbox (tenant_id, bytes, queue_id, pending_id)
    VALUES (tenant_id, size, CASE WHEN first_id IS NULL THEN q."Id" END, pending_id);
    -- The words that a node would publish; PostgreSQL sends equal ones once, on commit.
    PERFORM pg_notify('sluice', format('sql messages:%s/%s', tenant_id, q."Id"));
    -- Nothing polls a queue that feeds the pipeline or is pushed, so a send to one leaves a hint for the job that reads it.
    IF q."Tags" ->> 'sluice:pipeline' = 'in' THEN
        INSERT INTO control.new_hints (tenant_id, kind, due_at) VALUES (tenant_id, 'sources_queues', now());
    ELSIF q."Tags" ->> 'sluice:push' <> '' THEN
        INSERT INTO control.new_hints (tenant_id, kind, due_at) VALUES (tenant_id, 'queue_push', now());
    END IF;
    RETURN coalesce(first_id, message_id);
END $$;
-- +goose StatementEnd

DROP FUNCTION sqs_commit_sends() CASCADE;

-- sqs_commit_sends stores all the pending sends when control.commit_sends fires for the first. Like a
-- node, it locks the groups in order before it takes a "Seq". Making a group available
-- too early is harmless: a receive looks at its messages, and corrects the head.
-- +goose StatementBegin
CREATE FUNCTION sqs_commit_sends(first_id bigint) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path FROM CURRENT SET enable_seqscan = off SET enable_sort = off SET jit = off AS $$
DECLARE
    p "PendingSends";
    touched record;
    seq bigint;
    clock timestamptz; -- Citus takes no clock in an UPDATE
    purged_seq bigint;
BEGIN
    IF NOT EXISTS (SELECT FROM "PendingSends" WHERE "Id" = first_id) THEN
        RETURN;
    END IF;
    FOR touched IN SELECT "QueueId", "GroupId", min("Delay") AS delay FROM "PendingSends" WHERE "Id" >= first_id GROUP BY 1, 2 ORDER BY 1, 2 LOOP
        INSERT INTO "MessageGroups" AS g VALUES (touched."QueueId", touched."GroupId")
        ON CONFLICT ("QueueId", "GroupId") DO UPDATE SET "QueueId" = g."QueueId" WHERE false;
        clock := clock_timestamp();
        IF FOUND THEN
            INSERT INTO "GroupHeads" VALUES (touched."QueueId", touched."GroupId", nextval('"Messages_Seq_seq"'), clock + touched.delay);
        ELSE
            -- Always a write: at repeatable read, that is what fails if the head has changed since the snapshot.
            UPDATE "GroupHeads" SET "AvailableAt" = least("AvailableAt", clock + touched.delay), "EmptySince" = NULL
            WHERE ctid = (SELECT ctid FROM "GroupHeads" WHERE "QueueId" = touched."QueueId" AND "GroupId" = touched."GroupId" ORDER BY "HeadSeq" DESC LIMIT 1);
        END IF;
    END LOOP;

    FOR p IN SELECT * FROM "PendingSends" WHERE "Id" >= first_id ORDER BY "Id" LOOP
        seq := nextval('"Messages_Seq_seq"');
        clock := clock_timestamp();
        purged_seq := (SELECT "PurgedSeq" FROM "Queues" WHERE "Id" = p."QueueId");
        INSERT INTO "Deduplications" AS d ("QueueId", "Key", "Seq", "MessageId", "ExpiresAt")
        VALUES (p."QueueId", p."Key", seq, p."MessageId", clock + interval '5 minutes')
        ON CONFLICT ("QueueId", "Key") DO UPDATE SET "Seq" = excluded."Seq", "MessageId" = excluded."MessageId", "ExpiresAt" = excluded."ExpiresAt"
        WHERE d."ExpiresAt" <= clock OR d."Seq" <= purged_seq;
        CONTINUE WHEN NOT FOUND;
        INSERT INTO "Messages" ("Seq", "QueueId", "VisibleAt", "SentAt", "MessageId", "Encrypted", "GroupId", "DedupId", "Lineage", "Body", "Attributes")
        OVERRIDING SYSTEM VALUE
        VALUES (seq, p."QueueId", clock + p."Delay", clock + CASE WHEN p."Lineage"::jsonb ? 'sluice:grace' THEN p."Delay" ELSE '0' END,
            p."MessageId", false, p."GroupId", p."DedupId", p."Lineage", p."Body", p."Attributes");
    END LOOP;
    DELETE FROM "PendingSends" WHERE "Id" >= first_id;
END $$;
-- +goose StatementEnd
REVOKE EXECUTE ON FUNCTION sqs_commit_sends FROM PUBLIC;

-- +goose Down
-- +goose StatementBegin
DO $$ BEGIN RAISE EXCEPTION 'This migration cannot be undone: restore a backup.'; END $$;
-- +goose StatementEnd
