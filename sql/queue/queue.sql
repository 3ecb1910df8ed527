-- name: QueueGet :one
SELECT sqlc.embed(q), target."Id" AS dead_letter_id
FROM tenant."Queues" q
LEFT JOIN tenant."Queues" target ON target."Name" = q."DeadLetterName"
WHERE q."Name" = @name;

-- name: QueueLock :one
SELECT * FROM tenant."Queues" WHERE "Name" = @name FOR NO KEY UPDATE;

-- QueueLockNames makes one tenant's creations and deletions take turns, so that the quota holds.
-- name: QueueLockNames :exec
SELECT pg_advisory_xact_lock('tenant."Queues"'::regclass::oid::int, 0);

-- name: QueueCount :one
SELECT count(*) FROM tenant."Queues";

-- name: QueueInsert :exec
INSERT INTO tenant."Queues" ("Name", "Arn", "Attributes", "Tags", "DeadLetterName")
VALUES (@name, @arn, (@attributes::text)::jsonb, (@tags::text)::jsonb, sqlc.narg(dead_letter_name));

-- name: QueueListNames :many
SELECT "Name" FROM tenant."Queues"
WHERE "Name" > @after::text AND starts_with("Name", @prefix::text)
    AND (@dead_letter_name::text = '' OR "DeadLetterName" = @dead_letter_name::text)
ORDER BY "Name"
LIMIT @max_names::int;

-- name: QueueListTagged :many
SELECT "Name" FROM tenant."Queues" WHERE "Tags" ->> @key::text = @value::text ORDER BY "Name";

-- name: QueueList :many
SELECT * FROM tenant."Queues" ORDER BY "Name";

-- name: QueueSetAttributes :exec
UPDATE tenant."Queues"
SET "Attributes" = (@attributes::text)::jsonb, "DeadLetterName" = sqlc.narg(dead_letter_name), "ModifiedAt" = now()
WHERE "Id" = @id;

-- name: QueueSetTags :exec
UPDATE tenant."Queues" SET "Tags" = (@tags::text)::jsonb WHERE "Id" = @id;

-- name: QueueSetGrouped :exec
UPDATE tenant."Queues" SET "Grouped" = true WHERE "Id" = @id AND NOT "Grouped";

-- name: QueuePurge :execrows
UPDATE tenant."Queues" SET "PurgedSeq" = nextval('tenant."Messages_Seq_seq"'), "PurgedAt" = now()
WHERE "Id" = @id AND ("PurgedAt" IS NULL OR "PurgedAt" <= now() - interval '60 seconds');

-- name: QueueSetReclaimed :exec
UPDATE tenant."Queues" SET "ReclaimedSeq" = @reclaimed_seq WHERE "Id" = @id;

-- name: QueueDelete :exec
WITH deleted AS (DELETE FROM tenant."Queues" q WHERE q."Name" = @name RETURNING q."Id", q."Name")
INSERT INTO tenant."DeletedQueues" ("Id", "Name") SELECT "Id", "Name" FROM deleted;

-- name: QueueDeletedRecently :one
SELECT EXISTS (SELECT FROM tenant."DeletedQueues" WHERE "Name" = @name AND "DeletedAt" > now() - interval '60 seconds');

-- name: QueueListDeleted :many
SELECT "Id", ("DeletedAt" <= now() - interval '60 seconds')::bool AS forgettable FROM tenant."DeletedQueues" ORDER BY "Id";

-- name: QueueForget :exec
DELETE FROM tenant."DeletedQueues" WHERE "Id" = @id;
