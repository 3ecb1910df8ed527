-- QueueGet takes the empty region for any, and so gives two rows for a name that several have.
-- name: QueueGet :many
SELECT sqlc.embed(q), target."Id" AS dead_letter_id
FROM tenant."Queues" q
LEFT JOIN tenant."Queues" target ON target."Name" = q."DeadLetterName" AND target."Region" = q."DeadLetterRegion"
WHERE q."Name" = @name AND @region::text IN ('', q."Region")
LIMIT 2;

-- name: QueueGetByID :one
SELECT sqlc.embed(q), target."Id" AS dead_letter_id
FROM tenant."Queues" q
LEFT JOIN tenant."Queues" target ON target."Name" = q."DeadLetterName" AND target."Region" = q."DeadLetterRegion"
WHERE q."Id" = @id;

-- name: QueueListByArn :many
SELECT "Arn", coalesce("Tags" ->> 'sluice:schema', '')::text AS subject, coalesce("Tags" ->> 'sluice:pipeline', '')::text AS pipeline
FROM tenant."Queues" WHERE "Arn" = ANY(@arns::text[]);

-- QueueListDue gives the queues with a tag that hold messages and are not paused, and the seconds until one can be received.
-- name: QueueListDue :batchmany
SELECT q."Id", q."Name", q."Region", extract(epoch FROM next.at - statement_timestamp())::float8 AS seconds
FROM tenant."Queues" q, LATERAL (
    (SELECT m."VisibleAt" AS at FROM tenant."Messages" m
    WHERE q."Attributes" ->> 'FifoQueue' IS NULL AND m."QueueId" = q."Id" AND (m."Seq" > q."PurgedSeq") IS TRUE
        AND m."SentAt" > statement_timestamp() - (q."Attributes" ->> 'MessageRetentionPeriod')::int * interval '1 second'
    ORDER BY m."VisibleAt" LIMIT 1)
    UNION ALL
    (SELECT h."AvailableAt" FROM tenant."GroupHeads" h WHERE h."QueueId" = q."Id" AND h."AvailableAt" IS NOT NULL ORDER BY h."AvailableAt" LIMIT 1)
) next
WHERE q."Tags" ->> @key::text <> '' AND q."Tags" ->> 'sluice:paused' IS DISTINCT FROM 'true' AND q."Id" <> ALL(@skipped::bigint[]);

-- name: QueueListRegions :many
SELECT "Region" FROM tenant."Queues" WHERE "Name" = @name ORDER BY "Region";

-- name: QueueLock :one
SELECT * FROM tenant."Queues" WHERE "Id" = @id FOR NO KEY UPDATE;

-- QueueLockNames makes one tenant's creations and deletions take turns, so that the quota holds.
-- name: QueueLockNames :exec
SELECT pg_advisory_xact_lock('tenant."Queues"'::regclass::oid::int, 0);

-- name: QueueCount :one
SELECT count(*) FROM tenant."Queues";

-- name: QueueInsert :one
INSERT INTO tenant."Queues" ("Name", "Region", "Arn", "Attributes", "Tags", "DeadLetterName", "DeadLetterRegion", "SqlDeniedBy")
VALUES (@name, @region, @arn, (@attributes::text)::jsonb, (@tags::text)::jsonb, sqlc.narg(dead_letter_name), @region, sqlc.narg(sql_denied_by))
RETURNING *;

-- name: QueueListNames :many
SELECT "Name" FROM tenant."Queues"
WHERE "Name" > @after::text AND "Region" = @region AND starts_with("Name", @prefix::text) AND "Name" LIKE ANY(@patterns::text[])
    AND (@dead_letter_name::text = '' OR ("DeadLetterName" = @dead_letter_name::text AND "DeadLetterRegion" = @region))
ORDER BY "Name"
LIMIT @max_names::int;

-- name: QueueListTagged :many
SELECT "Name", "Region" FROM tenant."Queues" WHERE "Tags" ->> @key::text = @value::text ORDER BY "Name", "Region";

-- QueueListSources gives the queues whose dead letters go to this one.
-- name: QueueListSources :many
SELECT "Name" FROM tenant."Queues" WHERE "DeadLetterName" = @name::text AND "DeadLetterRegion" = @region::text ORDER BY "Name";

-- QueueIsOnCycle reports whether the queue's dead letters lead back to it.
-- name: QueueIsOnCycle :one
WITH RECURSIVE reached (id, first) AS (
    SELECT @id::bigint, true
    UNION
    SELECT target."Id", false FROM reached JOIN tenant."Queues" source ON source."Id" = reached.id
    JOIN tenant."Queues" target ON target."Name" = source."DeadLetterName" AND target."Region" = source."DeadLetterRegion"
)
SELECT EXISTS (SELECT FROM reached WHERE id = @id::bigint AND NOT first);

-- QueueMayHoldPersonalData looks at the queue, and at all whose messages are on their way to it.
-- name: QueueMayHoldPersonalData :one
WITH RECURSIVE feeding (id) AS (
    SELECT @id::bigint
    UNION
    SELECT source."Id" FROM feeding JOIN tenant."Queues" target ON target."Id" = feeding.id JOIN tenant."Queues" source
        ON (source."DeadLetterName" = target."Name" AND source."DeadLetterRegion" = target."Region")
        OR source."Id" IN (SELECT t."SourceId" FROM tenant."MoveTasks" t WHERE t."Status" = 'RUNNING' AND t."DestinationArn" = target."Arn")
)
SELECT EXISTS (
    SELECT FROM feeding JOIN tenant."Queues" q ON q."Id" = feeding.id
    WHERE q."Tags" ->> 'sluice:schema' <> '' OR (q."Tags" ->> 'sluice:pipeline' <> '' AND (q."Id" <> @id::bigint OR @with_own_posts::bool))
        OR EXISTS (SELECT FROM tenant."Messages" m WHERE m."QueueId" = q."Id" AND m."Lineage" ~ '"sluice:(mask:|schema")')
);

-- name: QueueListAfter :many
SELECT * FROM tenant."Queues" WHERE ("Name", "Region") > (@name::text, @region::text) ORDER BY "Name", "Region" LIMIT @max_queues::int;

-- name: QueueSetAttributes :exec
UPDATE tenant."Queues"
SET "Attributes" = (@attributes::text)::jsonb, "DeadLetterName" = sqlc.narg(dead_letter_name), "DeadLetterRegion" = sqlc.narg(dead_letter_region),
    "SqlDeniedBy" = sqlc.narg(sql_denied_by), "SealedSeq" = sqlc.narg(sealed_seq), "ModifiedAt" = now()
WHERE "Id" = @id;

-- name: QueueSetTags :exec
UPDATE tenant."Queues" SET "Tags" = (@tags::text)::jsonb WHERE "Id" = @id;

-- name: QueueSetGrouped :exec
UPDATE tenant."Queues" SET "Grouped" = true WHERE "Id" = @id AND NOT "Grouped";

-- name: QueuePurge :execrows
UPDATE tenant."Queues" SET "PurgedSeq" = @purged_seq, "PurgedAt" = now()
WHERE "Id" = @id AND (@at_once::bool OR "PurgedAt" IS NULL OR "PurgedAt" <= now() - interval '60 seconds');

-- name: QueueSetReclaimed :exec
UPDATE tenant."Queues" SET "ReclaimedSeq" = @reclaimed_seq WHERE "Id" = @id;

-- name: QueueDelete :exec
WITH deleted AS (DELETE FROM tenant."Queues" q WHERE q."Id" = @id RETURNING q."Id", q."Name", q."Region")
INSERT INTO tenant."DeletedQueues" ("Id", "Name", "Region") SELECT "Id", "Name", "Region" FROM deleted;

-- name: QueueDeletedRecently :one
SELECT EXISTS (SELECT FROM tenant."DeletedQueues" WHERE "Name" = @name AND "Region" = @region AND "DeletedAt" > now() - interval '60 seconds');

-- name: QueueListDeleted :many
SELECT "Id", ("DeletedAt" <= now() - interval '60 seconds')::bool AS forgettable FROM tenant."DeletedQueues" ORDER BY "Id";

-- name: QueueForget :exec
DELETE FROM tenant."DeletedQueues" WHERE "Id" = @id;
