-- "Messages" swings between empty and huge, so its statistics say nothing, and a
-- plan cached while it was empty must still be right when it is full. Every
-- statement on it therefore runs under the engine's planSettings, and is written so
-- that one index alone can serve it: an ORDER BY that only that index gives, and
-- IS TRUE around the conditions that must not choose another.
--
-- Citus refuses a clock inside CASE or COALESCE, or over a column, in an UPDATE's own
-- clauses. So a subquery that the planner cannot merge works the new values out, and the UPDATE only assigns them.
--
-- A message is live while it is above its queue's "PurgedSeq" and younger than the retention. A long delay
-- puts "SentAt" at its own end, so that it uses up none of the retention; the lineage then says by how much.
-- Its receives count against the redrive policy only while it has a "ReceivedAt"; see MessageDeadLetter.

-- MessageInsert serves any number of a tenant's queues. An array of text may be short, or empty, for NULL; a
-- space stands for the empty group. clock_timestamp keeps the rows apart in the index, and in order.
-- name: MessageInsert :batchexec
INSERT INTO tenant."Messages" ("QueueId", "VisibleAt", "SentAt", "MessageId", "Encrypted", "GroupId", "TraceHeader", "Lineage", "Body", "Attributes")
SELECT unnest(@queue_ids::bigint[]), clock_timestamp() + make_interval(secs => unnest(@delays::int[])),
    statement_timestamp() + make_interval(secs => unnest(@graces::int[])),
    unnest(@message_ids::uuid[]), unnest(@encrypted::bool[]), rtrim(nullif(unnest(@group_ids::text[]), '')),
    nullif(unnest(@trace_headers::text[]), ''), nullif(unnest(@lineages::text[]), ''), unnest(@bodies::bytea[]), unnest(@attributes::bytea[]);

-- MessageClaimOldest hides and returns the oldest visible messages of each of the queues. One that has had all its
-- receives is returned as it is, to be dead-lettered. One larger than the inline size comes without its body.
-- The pick is materialized, since a plan that ran it again would take more than its limit.
-- name: MessageClaimOldest :batchmany
WITH picked AS MATERIALIZED (
    SELECT oldest.tid, oldest.visible_at, oldest.first_received_at, oldest.size, statement_timestamp() + make_interval(secs => given.timeout) AS until,
        oldest.receive_count >= given.max_receives AS exhausted, oldest.size <= given.inline_size AS inline
    FROM (
        SELECT unnest(@queue_ids::bigint[]) AS queue_id, unnest(@counts::int[]) AS count, unnest(@low_waters::timestamptz[]) AS low_water,
            unnest(@retentions::int[]) AS retention, unnest(@timeouts::int[]) AS timeout,
            unnest(@max_receives::int[]) AS max_receives, unnest(@inline_sizes::int[]) AS inline_size
    ) given, LATERAL (
        SELECT o.ctid::tid AS tid, o."VisibleAt" AS visible_at, o."ReceiveCount" * (o."ReceivedAt" IS NOT NULL)::int AS receive_count,
            coalesce(o."FirstReceivedAt", statement_timestamp()) AS first_received_at,
            octet_length(o."Body") + coalesce(octet_length(o."Attributes"), 0) AS size
        FROM tenant."Messages" o
        WHERE o."QueueId" = given.queue_id AND o."VisibleAt" BETWEEN given.low_water AND statement_timestamp()
            AND (o."Seq" > (SELECT "PurgedSeq" FROM tenant."Queues" WHERE "Id" = given.queue_id)) IS TRUE
            AND o."SentAt" > statement_timestamp() - make_interval(secs => given.retention)
        ORDER BY o."VisibleAt"
        LIMIT given.count
        FOR UPDATE SKIP LOCKED
    ) oldest
)
UPDATE tenant."Messages" m
SET "VisibleAt" = CASE WHEN picked.exhausted THEN m."VisibleAt" ELSE picked.until END,
    "ReceiveCount" = m."ReceiveCount" + (NOT picked.exhausted)::int,
    "FirstReceivedAt" = picked.first_received_at,
    "ReceivedAt" = statement_timestamp()
FROM picked
WHERE m.ctid = picked.tid
RETURNING m."Seq", m."QueueId", m."MessageId", m."SentAt", m."FirstReceivedAt", m."ReceiveCount", m."GroupId", m."DedupId",
    m."DeadLetterSource", m."TraceHeader", m."Lineage", m."Encrypted",
    (CASE WHEN picked.inline THEN m."Body" END)::bytea AS body, (CASE WHEN picked.inline THEN m."Attributes" END)::bytea AS attributes,
    picked.size::int AS size, picked.visible_at::timestamptz AS was_visible_at, picked.exhausted::bool AS exhausted;

-- MessageClaimChosen hides those of the messages that are still visible, and returns the columns of MessageClaimOldest.
-- name: MessageClaimChosen :batchmany
UPDATE tenant."Messages" m
SET "VisibleAt" = picked.until, "ReceiveCount" = m."ReceiveCount" + 1, "FirstReceivedAt" = picked.first_received_at, "ReceivedAt" = statement_timestamp()
FROM (
    SELECT o.ctid::tid AS tid, o."VisibleAt" AS visible_at, statement_timestamp() + make_interval(secs => @timeout::int) AS until,
        coalesce(o."FirstReceivedAt", statement_timestamp()) AS first_received_at,
        octet_length(o."Body") + coalesce(octet_length(o."Attributes"), 0) AS size
    FROM tenant."Messages" o
    WHERE o."Seq" = ANY(@seqs::bigint[]) AND (o."VisibleAt" <= statement_timestamp()) IS TRUE
        AND o."ReceiveCount" * (o."ReceivedAt" IS NOT NULL)::int < @max_receives::int
    FOR UPDATE SKIP LOCKED
) picked
WHERE m.ctid = picked.tid
RETURNING m."Seq", m."QueueId", m."MessageId", m."SentAt", m."FirstReceivedAt", m."ReceiveCount", m."GroupId", m."DedupId",
    m."DeadLetterSource", m."TraceHeader", m."Lineage", m."Encrypted",
    (CASE WHEN picked.size <= @inline_size::int THEN m."Body" END)::bytea AS body,
    (CASE WHEN picked.size <= @inline_size::int THEN m."Attributes" END)::bytea AS attributes,
    picked.size::int AS size, picked.visible_at::timestamptz AS was_visible_at, false AS exhausted;

-- name: MessageListBodies :batchmany
SELECT "Seq", "MessageId", "ReceiveCount", "Encrypted", "Body", "Attributes" FROM tenant."Messages" WHERE "Seq" = ANY(@seqs::bigint[]);

-- name: MessageListOldest :batchmany
SELECT "Seq", ("ReceiveCount" * ("ReceivedAt" IS NOT NULL)::int)::int AS receive_count, "GroupId", "VisibleAt"
FROM tenant."Messages"
WHERE "QueueId" = @queue_id::bigint
    AND "VisibleAt" BETWEEN sqlc.arg(low_water)::timestamptz AND statement_timestamp()
    AND "Seq" > (SELECT "PurgedSeq" FROM tenant."Queues" WHERE "Id" = @queue_id::bigint) AND "Seq" <= @last_seq::bigint
    AND "SentAt" > statement_timestamp() - sqlc.arg(retention)::int * interval '1 second'
ORDER BY "VisibleAt"
LIMIT @max_messages::int;

-- MessageNextDue gives the seconds until a message is visible, if one will be within the horizon.
-- name: MessageNextDue :batchmany
SELECT extract(epoch FROM "VisibleAt" - clock_timestamp())::float8 AS seconds
FROM tenant."Messages"
WHERE "QueueId" = @queue_id::bigint
    AND "VisibleAt" <= statement_timestamp() + make_interval(secs => @horizon::float8)
    AND "Seq" > (SELECT "PurgedSeq" FROM tenant."Queues" WHERE "Id" = @queue_id::bigint)
    AND "SentAt" > statement_timestamp() - sqlc.arg(retention)::int * interval '1 second'
ORDER BY "VisibleAt"
LIMIT 1;

-- A restored database hands out a "Seq" again, so a message is found by it and known by its id.
-- name: MessageDelete :batchexec
DELETE FROM tenant."Messages" WHERE "Seq" = ANY(@seqs::bigint[]) AND "MessageId" = ANY(@message_ids::uuid[]);

-- MessageChangeVisibility refuses a time past 12 hours from the receive, counted in whole seconds.
-- In a FIFO queue only the delivery in flight counts, and in a standard one any.
-- name: MessageChangeVisibility :batchmany
WITH asked AS MATERIALIZED (
    SELECT given.seq, least(named.until, named.latest) AS until, (named.until >= named.latest + interval '1 second') IS TRUE AS too_long
    FROM (
        SELECT unnest(@seqs::bigint[]) AS seq, unnest(@message_ids::uuid[]) AS message_id, unnest(@counts::int[]) AS count,
            unnest(@timeouts::int[]) AS timeout
    ) given, LATERAL (
        SELECT statement_timestamp() + make_interval(secs => given.timeout) AS until, o."ReceivedAt" + interval '12 hours' AS latest
        FROM tenant."Messages" o
        WHERE o."Seq" = given.seq AND o."MessageId" = given.message_id
            AND (o."Seq" > (SELECT "PurgedSeq" FROM tenant."Queues" WHERE "Id" = @queue_id::bigint)) IS TRUE
            AND o."SentAt" > statement_timestamp() - sqlc.arg(retention)::int * interval '1 second'
            AND (NOT @fifo::bool OR (o."VisibleAt" > statement_timestamp() AND o."ReceiveCount" = given.count))
        OFFSET 0
    ) named
)
UPDATE tenant."Messages" m SET "VisibleAt" = CASE WHEN asked.too_long THEN m."VisibleAt" ELSE asked.until END
FROM asked
WHERE m."Seq" = ANY(@seqs::bigint[]) AND (m."Seq" = asked.seq) IS TRUE
RETURNING m."Seq", m."MessageId", asked.too_long::bool AS too_long;

-- MessageRelease undoes a receive whose caller never saw it.
-- name: MessageRelease :batchexec
UPDATE tenant."Messages"
SET "VisibleAt" = statement_timestamp(), "ReceiveCount" = "ReceiveCount" - 1,
    "FirstReceivedAt" = CASE WHEN "ReceiveCount" > 1 THEN "FirstReceivedAt" END
WHERE "Seq" = ANY(@seqs::bigint[]) AND "ReceiveCount" = (@counts::int[])[array_position(@seqs::bigint[], "Seq")];

-- MessageDeadLetter gives each message a new "Seq", in the order of the old, so that no earlier handle or purge reaches it.
-- If the target's own dead letters come round to it again, it must deliver the message once, or that would go round for ever.
-- It inserts anew, since on Citus only an INSERT can take numbers from the coordinator's sequence.
-- name: MessageDeadLetter :batchmany
WITH moved AS (
    DELETE FROM tenant."Messages" d
    WHERE d."Seq" = ANY(@seqs::bigint[]) AND (d."VisibleAt" <= statement_timestamp()) IS TRUE
        AND EXISTS (SELECT FROM tenant."Queues" WHERE "Id" = @target_id::bigint)
    RETURNING d.*
)
INSERT INTO tenant."Messages" ("QueueId", "VisibleAt", "DeadLetterSource", "ReceivedAt", "SentAt", "Lineage",
    "MessageId", "FirstReceivedAt", "ReceiveCount", "Encrypted", "GroupId", "DedupId", "TraceHeader", "Body", "Attributes")
SELECT @target_id::bigint, clock_timestamp(), @source_arn::text, CASE WHEN NOT @on_cycle::bool THEN m."ReceivedAt" END,
    CASE WHEN m."DedupId" IS NULL THEN m."SentAt" ELSE statement_timestamp() END,
    nullif((coalesce(m."Lineage", '{}')::jsonb || (@masks::text)::jsonb) - CASE WHEN m."DedupId" IS NULL THEN '' ELSE 'sluice:grace' END, '{}')::text,
    m."MessageId", m."FirstReceivedAt", m."ReceiveCount", m."Encrypted", m."GroupId", m."DedupId", m."TraceHeader", m."Body", m."Attributes"
FROM moved m
RETURNING "Seq";

-- name: MessageLockVisible :batchmany
SELECT * FROM tenant."Messages"
WHERE "Seq" = ANY(@seqs::bigint[]) AND ("VisibleAt" <= statement_timestamp()) IS TRUE
ORDER BY "Seq"
FOR UPDATE SKIP LOCKED;

-- MessageListAfter pages through every queue's messages, a megabyte or so at a time.
-- name: MessageListAfter :batchmany
SELECT sqlc.embed(m), extract(epoch FROM statement_timestamp() - m."SentAt")::float8 AS age
FROM (
    SELECT page.tid, sum(page.size) OVER (ROWS UNBOUNDED PRECEDING) - page.size AS bytes_before
    FROM (
        SELECT o.ctid::tid AS tid, octet_length(o."Body") + coalesce(octet_length(o."Attributes"), 0) AS size
        FROM tenant."Messages" o
        WHERE o."Seq" > @after_seq::bigint AND o."Seq" <= @last_seq::bigint
        ORDER BY o."Seq"
        LIMIT 500
    ) page
) sized
JOIN tenant."Messages" m ON m.ctid = sized.tid
WHERE sized.bytes_before < 1048576;

-- name: MessageNextSeq :one
SELECT nextval('tenant."Messages_Seq_seq"')::bigint;

-- MessageReclaim looks at the next max_messages of a queue, and deletes those that are not live. It is cut short
-- once they may have logged max_bytes, which is at least a page for each.
-- name: MessageReclaim :batchmany
WITH seen AS MATERIALIZED (
    SELECT o.ctid::tid AS tid, o."VisibleAt" AS visible_at, o."SentAt" AS sent_at,
        greatest(octet_length(o."Body") + coalesce(octet_length(o."Attributes"), 0), 8192) AS bytes,
        o."Seq" <= @purged_seq::bigint OR o."SentAt" <= statement_timestamp() - sqlc.arg(retention)::int * interval '1 second' AS dead
    FROM tenant."Messages" o
    WHERE o."QueueId" = @queue_id::bigint AND o."VisibleAt" >= @low_water::timestamptz
    ORDER BY o."VisibleAt"
    LIMIT @max_messages::int
), due AS MATERIALIZED (
    SELECT tid, visible_at, sum(bytes) OVER (ROWS UNBOUNDED PRECEDING) - bytes < @max_bytes::bigint AS fits FROM seen WHERE dead
), deleted AS (
    DELETE FROM tenant."Messages" m WHERE m.ctid = ANY(ARRAY(SELECT tid FROM due WHERE fits))
    RETURNING m."GroupId" AS group_id, m."DedupId" AS dedup_id
)
SELECT count(*)::int AS seen, (SELECT count(*) FROM due WHERE fits)::int AS deleted, EXISTS (SELECT FROM due WHERE NOT fits) AS cut,
    coalesce((SELECT min(due.visible_at) FROM due WHERE NOT fits), max(seen.visible_at), statement_timestamp())::timestamptz AS reached,
    coalesce(extract(epoch FROM statement_timestamp() - min(sent_at) FILTER (WHERE NOT dead)), 0)::float8 AS oldest_age,
    ARRAY(SELECT DISTINCT group_id FROM deleted WHERE dedup_id IS NOT NULL)::text[] AS fifo_groups
FROM seen;

-- MessagePostponeExpiry gives every message so many more seconds, in the way that a long delay does.
-- name: MessagePostponeExpiry :exec
UPDATE tenant."Messages" m SET "SentAt" = moved.sent_at, "Lineage" = moved.lineage
FROM (
    SELECT o."Seq" AS seq, o."SentAt" + make_interval(secs => @seconds::bigint) AS sent_at,
        (coalesce(o."Lineage", '{}')::jsonb
            || jsonb_build_object('sluice:grace', (coalesce((o."Lineage"::jsonb ->> 'sluice:grace')::bigint, 0) + @seconds::bigint)::text))::text AS lineage
    FROM tenant."Messages" o OFFSET 0
) moved
WHERE m."Seq" = moved.seq;
