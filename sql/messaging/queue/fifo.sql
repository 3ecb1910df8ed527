-- A FIFO group has two rows. The one in "MessageGroups" is its lock, and never changes. The one in "GroupHeads" is
-- keyed by its head too, so the live version is the last in the index however many an old snapshot keeps before it.

-- GroupLock locks groups in the order given, creating those that are new. A
-- send holds the lock before it takes a "Seq", so a group's order is that of its commits.
-- name: GroupLock :batchexec
WITH created AS (
    INSERT INTO tenant."MessageGroups" AS g ("QueueId", "GroupId")
    SELECT @queue_id::bigint, unnest(@group_ids::text[])
    ON CONFLICT ("QueueId", "GroupId") DO UPDATE SET "QueueId" = g."QueueId" WHERE false
    RETURNING g."GroupId"
)
INSERT INTO tenant."GroupHeads" ("QueueId", "GroupId", "HeadSeq", "EmptySince")
SELECT @queue_id::bigint, "GroupId", nextval('tenant."Messages_Seq_seq"'), statement_timestamp() FROM created;

-- GroupPick locks available groups, oldest first, until they seem to hold max_messages. Its snapshot
-- is older than its locks, so it leaves the groups in a setting for GroupListLeads to read afresh.
-- name: GroupPick :batchmany
SELECT coalesce(array_agg(DISTINCT picked.group_id), '{}')::text[] AS group_ids, count(*)::int AS messages,
    coalesce(min(picked.available_at), @low_water::timestamptz)::timestamptz AS first_available_at,
    set_config('sluice.picked_groups', coalesce(array_agg(DISTINCT picked.group_id), '{}')::text, true)::text AS setting
FROM (
    SELECT available.group_id, available.available_at
    FROM (
        SELECT h."GroupId" AS group_id, h."HeadSeq" AS head_seq, h."AvailableAt" AS available_at
        FROM tenant."GroupHeads" h
        WHERE h."QueueId" = @queue_id::bigint AND h."AvailableAt" BETWEEN sqlc.arg(low_water)::timestamptz AND statement_timestamp()
            AND (h."HeadSeq" <= @last_seq::bigint) IS TRUE
        ORDER BY h."AvailableAt"
        OFFSET 0
    ) available
    CROSS JOIN LATERAL (
        SELECT FROM tenant."MessageGroups" g WHERE g."QueueId" = @queue_id::bigint AND g."GroupId" = available.group_id FOR UPDATE SKIP LOCKED
    ) locked
    LEFT JOIN LATERAL (
        SELECT bool_and(m."VisibleAt" <= statement_timestamp()) OVER (ORDER BY m."GroupId", m."Seq" ROWS UNBOUNDED PRECEDING) AS visible
        FROM tenant."Messages" m
        WHERE @per_group::int > 1 AND m."QueueId" = @queue_id::bigint AND m."DedupId" IS NOT NULL
            AND (m."GroupId", m."Seq") >= (available.group_id, available.head_seq) AND m."GroupId" <= available.group_id
        ORDER BY m."GroupId", m."Seq"
        LIMIT @per_group::int
    ) leads ON leads.visible
    LIMIT @max_messages::int
) picked;

-- GroupListLeads has the setting in a subquery, or a Citus coordinator, which lacks it, would read it to plan.
-- name: GroupListLeads :batchmany
SELECT g."GroupId", leads.seq::bigint AS seq, leads.receive_count::int AS receive_count, leads.visible_at::timestamptz AS visible_at,
    (leads.visible_at <= statement_timestamp())::bool AS visible
FROM (SELECT unnest((SELECT current_setting('sluice.picked_groups'))::text[]) AS group_id) picked, LATERAL (
    SELECT o."GroupId", o."HeadSeq" FROM tenant."GroupHeads" o WHERE o."QueueId" = @queue_id::bigint AND o."GroupId" = picked.group_id
    ORDER BY o."HeadSeq" DESC LIMIT 1
) g, LATERAL (
    SELECT m."Seq" AS seq, m."ReceiveCount" * (m."ReceivedAt" IS NOT NULL)::int AS receive_count, m."VisibleAt" AS visible_at
    FROM tenant."Messages" m
    WHERE m."QueueId" = @queue_id::bigint AND m."DedupId" IS NOT NULL AND m."GroupId" <= g."GroupId"
        AND (m."GroupId", m."Seq") >= (g."GroupId", greatest(g."HeadSeq", (SELECT "PurgedSeq" FROM tenant."Queues" WHERE "Id" = @queue_id::bigint)))
        AND m."SentAt" > statement_timestamp() - sqlc.arg(retention)::int * interval '1 second'
    ORDER BY m."GroupId", m."Seq"
    LIMIT @per_group::int
) leads;

-- GroupRefresh makes locked groups' heads agree with their first live messages, and returns the times that it changed.
-- The groups must be distinct. Each is looked up apart: given ANY, a plan for an empty table would read the whole queue's.
-- name: GroupRefresh :batchmany
UPDATE tenant."GroupHeads" g SET "HeadSeq" = heads.seq, "AvailableAt" = heads.available_at, "EmptySince" = heads.empty_since
FROM (
    SELECT o.tid, coalesce(head.seq, o."HeadSeq") AS seq, head.available_at, CASE WHEN head.seq IS NULL THEN statement_timestamp() END AS empty_since
    FROM (SELECT unnest(@group_ids::text[]) AS group_id) given
    CROSS JOIN LATERAL (
        SELECT k.ctid::tid AS tid, k."GroupId", k."HeadSeq"
        FROM tenant."GroupHeads" k WHERE k."QueueId" = @queue_id::bigint AND k."GroupId" = given.group_id
        ORDER BY k."HeadSeq" DESC LIMIT 1
    ) o
    LEFT JOIN LATERAL (
        SELECT m."Seq" AS seq, least(m."VisibleAt", m."SentAt" + sqlc.arg(retention)::int * interval '1 second') AS available_at
        FROM tenant."Messages" m
        WHERE m."QueueId" = @queue_id::bigint AND m."DedupId" IS NOT NULL AND m."GroupId" <= o."GroupId"
            AND (m."GroupId", m."Seq") >= (o."GroupId", greatest(o."HeadSeq", (SELECT "PurgedSeq" FROM tenant."Queues" WHERE "Id" = @queue_id::bigint)))
            AND m."SentAt" > statement_timestamp() - sqlc.arg(retention)::int * interval '1 second'
        ORDER BY m."GroupId", m."Seq"
        LIMIT 1
    ) head ON true
    OFFSET 0
) heads
WHERE g.ctid = heads.tid AND (g."HeadSeq" <> heads.seq OR g."AvailableAt" IS DISTINCT FROM heads.available_at) IS TRUE
RETURNING g."AvailableAt";

-- GroupReclaim deletes groups that have been empty for a minute. One that is used again sooner keeps its rows.
-- name: GroupReclaim :batchmany
WITH idle AS MATERIALIZED (
    SELECT oldest.tid, oldest."EmptySince"
    FROM (
        SELECT h.ctid::tid AS tid, h."QueueId", h."GroupId", h."EmptySince" FROM tenant."GroupHeads" h
        WHERE h."EmptySince" BETWEEN sqlc.arg(low_water)::timestamptz AND statement_timestamp() - interval '1 minute'
        ORDER BY h."EmptySince" LIMIT @max_rows::int
    ) oldest, LATERAL (
        SELECT FROM tenant."MessageGroups" g WHERE g."QueueId" = oldest."QueueId" AND g."GroupId" = oldest."GroupId" FOR UPDATE SKIP LOCKED
    ) locked
), heads AS (
    DELETE FROM tenant."GroupHeads" h USING idle WHERE h.ctid = idle.tid AND (h."EmptySince" = idle."EmptySince") IS TRUE
    RETURNING h."QueueId" AS queue_id, h."GroupId" AS group_id, h."EmptySince" AS due_at
), locks AS (
    DELETE FROM tenant."MessageGroups" g WHERE g.ctid = ANY(ARRAY(
        SELECT (SELECT k.ctid::tid FROM tenant."MessageGroups" k WHERE k."QueueId" = heads.queue_id AND k."GroupId" = heads.group_id) FROM heads
    ))
)
SELECT count(*)::int AS deleted, coalesce(max(due_at), statement_timestamp())::timestamptz AS reached,
    EXISTS (SELECT FROM tenant."GroupHeads" WHERE "EmptySince" > statement_timestamp() - interval '1 minute') AS pending
FROM heads;

-- name: GroupNextDue :batchmany
SELECT extract(epoch FROM "AvailableAt" - clock_timestamp())::float8 AS seconds
FROM tenant."GroupHeads"
WHERE "QueueId" = @queue_id::bigint AND "AvailableAt" <= statement_timestamp() + make_interval(secs => @horizon::float8)
ORDER BY "AvailableAt"
LIMIT 1;

-- DeduplicationForget deletes those of the keys that have expired or been purged. It goes before FifoInsert.
-- name: DeduplicationForget :batchexec
DELETE FROM tenant."Deduplications" d
WHERE d.ctid = ANY(ARRAY(
    SELECT old.tid FROM (SELECT unnest(@keys::text[]) AS key) given, LATERAL (
        SELECT o.ctid::tid AS tid FROM tenant."Deduplications" o
        WHERE o."QueueId" = @queue_id::bigint AND o."Key" = given.key
            AND (o."ExpiresAt" <= statement_timestamp() OR o."Seq" <= (SELECT "PurgedSeq" FROM tenant."Queues" WHERE "Id" = @queue_id::bigint)) IS TRUE
        FOR UPDATE
    ) old
));

-- FifoInsert stores each message whose key is new, and returns the first message of every key. Keys must be distinct.
-- name: FifoInsert :batchmany
WITH given AS MATERIALIZED (
    SELECT nextval('tenant."Messages_Seq_seq"') AS seq, u.key, u.delay, u.grace, u.message_id, u.encrypted, u.group_id, u.dedup_id, u.trace_header, u.lineage, u.body, u.attributes
    FROM (
        SELECT unnest(@keys::text[]) AS key, unnest(@delays::int[]) AS delay, unnest(@graces::int[]) AS grace, unnest(@message_ids::uuid[]) AS message_id,
            unnest(@encrypted::bool[]) AS encrypted, unnest(@group_ids::text[]) AS group_id, unnest(@dedup_ids::text[]) AS dedup_id,
            unnest(@trace_headers::text[]) AS trace_header, unnest(@lineages::text[]) AS lineage,
            unnest(@bodies::bytea[]) AS body, unnest(@attributes::bytea[]) AS attributes
    ) u
), firsts AS (
    INSERT INTO tenant."Deduplications" AS d ("QueueId", "Key", "Seq", "MessageId", "ExpiresAt")
    SELECT @queue_id::bigint, given.key, given.seq, given.message_id, statement_timestamp() + interval '5 minutes' FROM given
    ON CONFLICT ("QueueId", "Key") DO UPDATE SET "Seq" = d."Seq"
    RETURNING d."Key", d."Seq", d."MessageId"
), stored AS (
    INSERT INTO tenant."Messages" ("Seq", "QueueId", "VisibleAt", "SentAt", "MessageId", "Encrypted", "GroupId", "DedupId", "TraceHeader", "Lineage", "Body", "Attributes")
    OVERRIDING SYSTEM VALUE
    SELECT given.seq, @queue_id::bigint, clock_timestamp() + given.delay * interval '1 second',
        statement_timestamp() + given.grace * interval '1 second', given.message_id,
        given.encrypted, given.group_id, given.dedup_id, nullif(given.trace_header, ''), nullif(given.lineage, ''), given.body, given.attributes
    FROM given
    WHERE given.seq = ANY(ARRAY(SELECT f."Seq" FROM firsts f))
)
SELECT "Key", "Seq", "MessageId" FROM firsts;

-- FifoDelete deletes messages that are still in flight under the given counts, and returns the ids of the live ones that it kept.
-- name: FifoDelete :batchmany
WITH named AS MATERIALIZED (
    SELECT o.ctid::tid AS tid, o."MessageId" AS message_id,
        o."VisibleAt" > statement_timestamp() AND o."ReceiveCount" = (@counts::int[])[array_position(@message_ids::uuid[], o."MessageId")] AS held
    FROM tenant."Messages" o
    WHERE o."Seq" = ANY(@seqs::bigint[]) AND (o."Seq" = (@seqs::bigint[])[array_position(@message_ids::uuid[], o."MessageId")]) IS TRUE
        AND (o."Seq" > (SELECT "PurgedSeq" FROM tenant."Queues" WHERE "Id" = @queue_id::bigint)) IS TRUE
        AND o."SentAt" > statement_timestamp() - sqlc.arg(retention)::int * interval '1 second'
), deleted AS (
    DELETE FROM tenant."Messages" m WHERE m.ctid = ANY(ARRAY(SELECT tid FROM named WHERE held))
)
SELECT message_id::uuid AS message_id FROM named WHERE NOT held;

-- name: DeduplicationReclaim :batchmany
WITH deleted AS (
    DELETE FROM tenant."Deduplications" d
    WHERE d.ctid = ANY(ARRAY(
        SELECT o.ctid::tid FROM tenant."Deduplications" o WHERE o."ExpiresAt" BETWEEN sqlc.arg(low_water)::timestamptz AND statement_timestamp()
        ORDER BY o."ExpiresAt" LIMIT @max_rows::int FOR UPDATE SKIP LOCKED
    ))
    RETURNING d."ExpiresAt" AS due_at
)
SELECT count(*)::int AS deleted, coalesce(max(due_at), statement_timestamp())::timestamptz AS reached,
    EXISTS (SELECT FROM tenant."Deduplications" WHERE "ExpiresAt" > statement_timestamp()) AS pending
FROM deleted;

-- GroupRestore gives imported messages their groups. A head that is available too early is corrected by the first receive.
-- name: GroupRestore :exec
WITH heads AS (
    INSERT INTO tenant."GroupHeads" ("QueueId", "GroupId", "HeadSeq", "AvailableAt")
    SELECT m."QueueId", m."GroupId", min(m."Seq"), min(m."VisibleAt") FROM tenant."Messages" m WHERE m."DedupId" IS NOT NULL GROUP BY 1, 2
    RETURNING "QueueId" AS queue_id, "GroupId" AS group_id
), locks AS (
    INSERT INTO tenant."MessageGroups" ("QueueId", "GroupId") SELECT queue_id, group_id FROM heads
)
UPDATE tenant."Queues" SET "Grouped" = true
WHERE "Id" IN (SELECT g."QueueId" FROM tenant."Messages" g WHERE g."GroupId" IS NOT NULL AND g."DedupId" IS NULL);
