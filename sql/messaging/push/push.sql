-- name: PushListLeased :many
SELECT "QueueId" FROM tenant."Pushes" WHERE "LeasedUntil" > now();

-- name: PushAdd :exec
INSERT INTO tenant."Pushes" ("QueueId") SELECT q."Id" FROM tenant."Queues" q WHERE q."Id" = @queue_id::bigint ON CONFLICT DO NOTHING;

-- name: PushAcquire :execrows
UPDATE tenant."Pushes" SET "Holder" = @holder::uuid, "LeasedUntil" = now() + make_interval(secs => @seconds::float8)
WHERE "QueueId" = @queue_id AND "LeasedUntil" <= now();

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
