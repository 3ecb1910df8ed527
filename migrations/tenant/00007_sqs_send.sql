-- +goose Up
-- The functions run with their owner's rights, so a caller's temporary tables must come last.
SELECT set_config('search_path', quote_ident(current_schema()) || ', pg_temp', true);

-- A FIFO message waits here until its transaction commits, so that the open transaction
-- holds no group and no deduplication id. Other transactions always see this table empty.
CREATE TABLE "PendingSends" (
    "Id"         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    "QueueId"    bigint NOT NULL,
    "MessageId"  uuid NOT NULL,
    "Delay"      interval NOT NULL,
    "GroupId"    text COLLATE "C" NOT NULL,
    "DedupId"    text COLLATE "C" NOT NULL,
    "Key"        text COLLATE "C" NOT NULL, -- as in "Deduplications"
    "Lineage"    text,
    "Body"       bytea NOT NULL,
    "Attributes" bytea,
    UNIQUE ("QueueId", "Key", "Id")
) WITH (vacuum_truncate = false);

-- +goose StatementBegin
CREATE FUNCTION sqs_refuse(code text, reason text) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    RAISE invalid_parameter_value USING MESSAGE = code || ': ' || reason;
END $$;
-- +goose StatementEnd

-- sqs_attributes checks attributes, and lays them out as SQS does for their digest.
-- +goose StatementBegin
CREATE FUNCTION sqs_attributes(attributes jsonb, OUT encoded bytea, OUT size integer)
LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
DECLARE
    name text; value jsonb; kind text; bytes bytea;
BEGIN
    size := 0;
    IF jsonb_typeof(attributes) <> 'object' THEN
        PERFORM sqs_refuse('InvalidParameterValue', 'attributes must be a JSON object.');
    ELSIF (SELECT count(*) FROM jsonb_object_keys(attributes)) > 10 THEN
        PERFORM sqs_refuse('InvalidParameterValue', 'A message can have at most 10 attributes.');
    END IF;
    FOR name, value IN SELECT * FROM jsonb_each(attributes) e ORDER BY e.key COLLATE "C" LOOP
        kind := CASE jsonb_typeof(value) WHEN 'string' THEN 'String' WHEN 'number' THEN 'Number' END;
        bytes := convert_to(value #>> '{}', 'UTF8');
        IF length(name) > 256 OR name COLLATE "C" !~ '^[A-Za-z0-9_-]+(\.[A-Za-z0-9_-]+)*$' OR name ~* '^(aws|amazon)\.' THEN
            PERFORM sqs_refuse('InvalidParameterValue', format('The attribute name %L is not allowed.', left(name, 80)));
        ELSIF kind IS NULL OR bytes = '' OR value #>> '{}' ~ '[\u0001-\u0008\u000B\u000C\u000E-\u001F\uFFFE\uFFFF]' THEN
            PERFORM sqs_refuse('InvalidParameterValue', format('The attribute %L must be a number, or text that is not empty and has no control characters.', name));
        END IF;
        encoded := coalesce(encoded, '') || int4send(length(name)) || convert_to(name, 'UTF8')
            || int4send(length(kind)) || convert_to(kind, 'UTF8') || '\x01'::bytea || int4send(length(bytes)) || bytes;
        size := size + length(name) + length(kind) + length(bytes);
    END LOOP;
END $$;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE FUNCTION sqs_lineage(headers jsonb) RETURNS text LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
DECLARE
    given text; value text; known text; lineage jsonb;
BEGIN
    IF jsonb_typeof(headers) <> 'object' THEN
        PERFORM sqs_refuse('InvalidParameterValue', 'headers must be a JSON object.');
    END IF;
    FOR given, value IN SELECT * FROM jsonb_each_text(jsonb_strip_nulls(headers)) LOOP
        SELECT name INTO known
        FROM unnest('{X-Correlation-Id,X-Causation-Id,X-Operation-Id,X-Schema-Version,traceparent,tracestate}'::text[]) name
        WHERE lower(name) = lower(given);
        IF known IS NULL THEN
            PERFORM sqs_refuse('InvalidParameterValue', format('The header %L does not travel with a message.', left(given, 80)));
        ELSIF length(value) > 512 OR value COLLATE "C" !~ '^[ -~]+$' THEN
            PERFORM sqs_refuse('InvalidParameterValue', format('The header %s must be 1 to 512 printable ASCII characters.', known));
        END IF;
        lineage := coalesce(lineage, '{}') || jsonb_build_object(known, value);
    END LOOP;
    RETURN lineage::text;
END $$;
-- +goose StatementEnd

-- sqs_send sends a message as part of the caller's transaction, and returns its id.
-- +goose StatementBegin
CREATE FUNCTION sqs_send(
    queue text, body text, delay_seconds integer DEFAULT NULL,
    message_group_id text DEFAULT NULL, message_deduplication_id text DEFAULT NULL,
    attributes jsonb DEFAULT NULL, headers jsonb DEFAULT NULL
) RETURNS text LANGUAGE plpgsql SECURITY DEFINER SET search_path FROM CURRENT SET enable_seqscan = off SET jit = off AS $$
DECLARE
    q "Queues";
    tenant_id uuid := right(current_schema(), 32);
    message_id uuid := gen_random_uuid();
    bytes bytea := convert_to(body, 'UTF8');
    extra record;
    lineage text := sqs_lineage(headers);
    size integer;
    delay interval;
    dedup_id text := message_deduplication_id;
    dedup_key text;
    first_id uuid;
BEGIN
    SELECT * INTO q FROM "Queues" WHERE "Name" = queue;
    IF NOT FOUND THEN
        RAISE undefined_object USING MESSAGE = format('QueueDoesNotExist: There is no queue %L.', left(queue, 80));
    END IF;
    SELECT * INTO extra FROM sqs_attributes(attributes);
    size := length(bytes) + extra.size;

    IF q."Tags" ->> 'sluice:schema' <> '' THEN
        PERFORM sqs_refuse('UnsupportedOperation', 'The queue has a schema, which SQL cannot check.');
    ELSIF coalesce(body, '') = '' THEN
        PERFORM sqs_refuse('MissingParameter', 'The body is empty.');
    ELSIF size > (q."Attributes" ->> 'MaximumMessageSize')::integer THEN
        PERFORM sqs_refuse('InvalidParameterValue', format('The message is %s bytes, and this queue allows %s.', size, q."Attributes" ->> 'MaximumMessageSize'));
    ELSIF body ~ '[\u0001-\u0008\u000B\u000C\u000E-\u001F\uFFFE\uFFFF]' THEN
        PERFORM sqs_refuse('InvalidMessageContents', 'The body holds a character that is not allowed.');
    ELSIF delay_seconds NOT BETWEEN 0 AND 900 THEN
        PERFORM sqs_refuse('InvalidParameterValue', 'delay_seconds must be between 0 and 900.');
    ELSIF message_group_id COLLATE "C" !~ '^[!-~]{1,128}$' OR dedup_id COLLATE "C" !~ '^[!-~]{1,128}$' THEN
        PERFORM sqs_refuse('InvalidParameterValue', 'message_group_id and message_deduplication_id must be 1 to 128 ASCII letters, digits or punctuation marks.');
    END IF;

    delay := make_interval(secs => (q."Attributes" ->> 'DelaySeconds')::integer);
    IF q."Attributes" ->> 'FifoQueue' IS DISTINCT FROM 'true' THEN
        IF dedup_id IS NOT NULL THEN
            PERFORM sqs_refuse('InvalidParameterValue', 'message_deduplication_id applies to FIFO queues only.');
        END IF;
        INSERT INTO "Messages" ("QueueId", "VisibleAt", "SentAt", "MessageId", "Encrypted", "GroupId", "Lineage", "Body", "Attributes")
        VALUES (q."Id", clock_timestamp() + coalesce(make_interval(secs => delay_seconds), delay), clock_timestamp(), message_id, false,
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
            VALUES (q."Id", message_id, delay, message_group_id, dedup_id, dedup_key, lineage, bytes, extra.encoded);
        END IF;
    END IF;

    INSERT INTO control.usage_inbox (tenant_id, bytes) VALUES (tenant_id, size);
    -- The words that a node would publish; PostgreSQL sends equal ones once, on commit.
    PERFORM pg_notify('sluice', format('sql messages:%s/%s', tenant_id, q."Id")
        || CASE WHEN q."Tags" ? 'sluice:pipeline' THEN ' watched:' || tenant_id ELSE '' END);
    RETURN coalesce(first_id, message_id);
END $$;
-- +goose StatementEnd

-- sqs_commit_sends stores all the pending sends when the first one's trigger fires. Like a
-- node, it locks the groups in order before it takes a "Seq". Making a group available
-- too early is harmless: a receive looks at its messages, and corrects the row.
-- +goose StatementBegin
CREATE FUNCTION sqs_commit_sends() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path FROM CURRENT SET enable_seqscan = off SET jit = off AS $$
DECLARE
    p "PendingSends";
    seq bigint;
BEGIN
    IF NOT EXISTS (SELECT FROM "PendingSends" WHERE "Id" = NEW."Id") THEN
        RETURN NULL;
    END IF;
    INSERT INTO "MessageGroups" AS g ("QueueId", "GroupId", "AvailableAt", "HeadSeq")
    SELECT "QueueId", "GroupId", clock_timestamp() + min("Delay"), nextval('"Messages_Seq_seq"')
    FROM "PendingSends" WHERE "Id" >= NEW."Id" GROUP BY 1, 2 ORDER BY 1, 2
    ON CONFLICT ("QueueId", "GroupId") DO UPDATE SET "AvailableAt" = excluded."AvailableAt" WHERE excluded."AvailableAt" < g."AvailableAt";

    FOR p IN SELECT * FROM "PendingSends" WHERE "Id" >= NEW."Id" ORDER BY "Id" LOOP
        seq := nextval('"Messages_Seq_seq"');
        INSERT INTO "Deduplications" AS d ("QueueId", "Key", "Seq", "MessageId", "ExpiresAt")
        VALUES (p."QueueId", p."Key", seq, p."MessageId", clock_timestamp() + interval '5 minutes')
        ON CONFLICT ("QueueId", "Key") DO UPDATE SET "Seq" = excluded."Seq", "MessageId" = excluded."MessageId", "ExpiresAt" = excluded."ExpiresAt"
        WHERE d."ExpiresAt" <= clock_timestamp() OR d."Seq" <= (SELECT "PurgedSeq" FROM "Queues" WHERE "Id" = p."QueueId");
        CONTINUE WHEN NOT FOUND;
        INSERT INTO "Messages" ("Seq", "QueueId", "VisibleAt", "SentAt", "MessageId", "Encrypted", "GroupId", "DedupId", "Lineage", "Body", "Attributes")
        OVERRIDING SYSTEM VALUE
        VALUES (seq, p."QueueId", clock_timestamp() + p."Delay", clock_timestamp(), p."MessageId", false, p."GroupId", p."DedupId", p."Lineage", p."Body", p."Attributes");
    END LOOP;
    DELETE FROM "PendingSends" WHERE "Id" >= NEW."Id";
    RETURN NULL;
END $$;
-- +goose StatementEnd

CREATE CONSTRAINT TRIGGER "PendingSends_Commit" AFTER INSERT ON "PendingSends"
    DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION sqs_commit_sends();

REVOKE EXECUTE ON FUNCTION sqs_send, sqs_commit_sends, sqs_lineage, sqs_attributes, sqs_refuse FROM PUBLIC;

-- +goose Down
DROP TABLE "PendingSends";
DROP FUNCTION sqs_send, sqs_commit_sends, sqs_lineage, sqs_attributes, sqs_refuse;
