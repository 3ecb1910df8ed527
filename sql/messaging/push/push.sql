-- name: PushListLeased :many
SELECT "QueueId" FROM tenant."Pushes" WHERE "LeasedUntil" > now();

-- name: PushAcquire :execrows
WITH found AS MATERIALIZED (SELECT q."Id" AS id FROM tenant."Queues" q WHERE q."Id" = @queue_id::bigint)
INSERT INTO tenant."Pushes" AS p ("QueueId", "Holder", "LeasedUntil")
SELECT found.id, @holder::uuid, now() + make_interval(secs => @seconds::float8) FROM found
ON CONFLICT ("QueueId") DO UPDATE SET "Holder" = excluded."Holder", "LeasedUntil" = excluded."LeasedUntil"
WHERE excluded."LeasedUntil" - p."LeasedUntil" >= make_interval(secs => @seconds::float8);

-- name: PushRenew :execrows
UPDATE tenant."Pushes" SET "LeasedUntil" = now() + make_interval(secs => @seconds::float8) WHERE "QueueId" = @queue_id AND "Holder" = @holder::uuid;

-- name: PushRelease :exec
UPDATE tenant."Pushes" SET "Holder" = NULL, "LeasedUntil" = 'epoch' WHERE "QueueId" = @queue_id;

-- name: PushGet :one
SELECT * FROM tenant."Pushes" WHERE "QueueId" = @queue_id;

-- name: PushSucceed :exec
UPDATE tenant."Pushes" SET "SucceededAt" = now() WHERE "QueueId" = @queue_id;

-- name: PushFail :exec
UPDATE tenant."Pushes" SET "FailedAt" = now(), "LastError" = @error, "LastErrorEn" = @error_en WHERE "QueueId" = @queue_id;

-- name: PushNewSecret :exec
INSERT INTO tenant."Pushes" AS p ("QueueId", "SecretVersion") VALUES (@queue_id, 1)
ON CONFLICT ("QueueId") DO UPDATE SET "SecretVersion" = p."SecretVersion" + 1;
