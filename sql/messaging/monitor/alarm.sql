-- AlarmList takes 0 for every queue.
-- name: AlarmList :many
SELECT * FROM tenant."Alarms" WHERE @queue_id::bigint IN (0, "QueueId") ORDER BY "QueueId", "CreatedAt";

-- AlarmLockAll makes a tenant's changes to alarms take turns.
-- name: AlarmLockAll :exec
SELECT pg_advisory_xact_lock('tenant."Alarms"'::regclass::oid::int, 0);

-- name: AlarmCount :one
SELECT count(*) AS in_all, count(*) FILTER (WHERE "QueueId" = @queue_id::bigint) AS of_queue FROM tenant."Alarms";

-- name: AlarmInsert :one
INSERT INTO tenant."Alarms" ("Id", "QueueId", "Metric", "Threshold", "Kind", "Address", "Language")
VALUES (@id, @queue_id, @metric, @threshold, @kind, @address, @language) RETURNING *;

-- name: AlarmGet :one
SELECT * FROM tenant."Alarms" WHERE "Id" = @id AND "QueueId" = @queue_id;

-- name: AlarmDelete :execrows
DELETE FROM tenant."Alarms" WHERE "Id" = @id AND "QueueId" = @queue_id;

-- name: AlarmFire :exec
UPDATE tenant."Alarms" SET "Changes" = "Changes" + 1, "FiredAt" = now(), "FiredValue" = @value, "LastAboveAt" = now() WHERE "Id" = @id AND "Changes" % 2 = 0;

-- name: AlarmStayAbove :exec
UPDATE tenant."Alarms" SET "LastAboveAt" = now() WHERE "Id" = @id;

-- name: AlarmClear :exec
UPDATE tenant."Alarms" SET "Changes" = "Changes" + 1, "ClearedAt" = now()
WHERE "Id" = @id AND "Changes" % 2 = 1 AND "LastAboveAt" <= now() - make_interval(secs => @calm_seconds::float8);

-- AlarmClaimUntold reserves the alarms that have news for their receivers. Of the changes that a receiver has missed, it gets the last two at most.
-- name: AlarmClaimUntold :many
UPDATE tenant."Alarms" SET "NotBefore" = now() + make_interval(secs => @claim_seconds::float8), "Told" = "Told" + ("Changes" - "Told" - 1) / 2 * 2
WHERE "Id" = ANY(ARRAY(
    SELECT a."Id" FROM tenant."Alarms" a WHERE a."Told" < a."Changes" AND a."NotBefore" <= now() ORDER BY a."NotBefore" LIMIT @max_alarms::int FOR UPDATE SKIP LOCKED
))
RETURNING *;

-- name: AlarmRecord :exec
UPDATE tenant."Alarms"
SET "Told" = @told, "Failures" = @failures, "LastError" = @error, "LastErrorEn" = @error_en, "Address" = @address,
    "NotBefore" = now() + make_interval(secs => @wait_seconds::float8)
WHERE "Id" = @id;

-- name: AlarmNextUntold :one
SELECT extract(epoch FROM "NotBefore" - now())::float8 FROM tenant."Alarms" WHERE "Told" < "Changes" ORDER BY "NotBefore" LIMIT 1;
