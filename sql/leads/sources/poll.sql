-- name: PollCountBusy :one
SELECT count(*)::int FROM tenant."Sources" WHERE "LeasedUntil" > now() AND ("Failures" > 0) = @failing::boolean;

-- Queues the polls that are due, or whose job was lost.
-- name: PollQueueDue :many
UPDATE tenant."Sources" SET "NextPollAt" = NULL, "Lease" = NULL, "LeasedUntil" = now() + make_interval(secs => @lease_seconds::float8)
WHERE "Id" IN (
    SELECT s."Id" FROM tenant."Sources" s
    WHERE s."Enabled" AND s."Kind" NOT IN ('queue', 'dialog') AND (s."Failures" > 0) = @failing::boolean AND coalesce(s."LeasedUntil", s."NextPollAt") <= now()
    ORDER BY coalesce(s."LeasedUntil", s."NextPollAt")
    LIMIT @places::int
    FOR UPDATE SKIP LOCKED
)
RETURNING "Id";

-- name: PollNextDue :many
SELECT extract(epoch FROM coalesce("LeasedUntil", "NextPollAt") - now())::float8 AS seconds FROM tenant."Sources"
WHERE "Enabled" AND "Kind" NOT IN ('queue', 'dialog') ORDER BY 1 LIMIT 1;

-- name: PollBegin :one
UPDATE tenant."Sources" SET "Lease" = @lease::uuid, "LeasedUntil" = now() + make_interval(secs => @lease_seconds::float8)
WHERE "Id" = @id AND "LeasedUntil" IS NOT NULL AND "Lease" IS NULL
RETURNING *;

-- name: PollRenew :execrows
UPDATE tenant."Sources" SET "LeasedUntil" = now() + make_interval(secs => @lease_seconds::float8) WHERE "Id" = @id AND "Lease" = @lease::uuid;

-- name: PollAdvance :one
UPDATE tenant."Sources"
SET "Cursor" = (@cursor::text)::jsonb, "Title" = coalesce(nullif(@title::text, ''), "Title"), "PostsRead" = "PostsRead" + @posts,
    "BackfillSince" = nullif("BackfillSince", sqlc.narg(backfill)::timestamptz)
WHERE "Id" = @id
RETURNING "Enabled";

-- name: PollEnd :exec
UPDATE tenant."Sources"
SET "Lease" = NULL, "LeasedUntil" = NULL, "NextPollAt" = least("NextPollAt", now() + make_interval(secs => @wait_seconds::float8))
WHERE "Id" = @id;

-- name: PollSucceeded :exec
UPDATE tenant."Sources" SET "Failures" = 0, "LastSuccessAt" = now() WHERE "Id" = @id;

-- name: PollFailed :exec
UPDATE tenant."Sources"
SET "Failures" = "Failures" + 1, "LastErrorAt" = now(), "LastErrorCode" = @code, "LastError" = @message, "LastErrorEn" = @message_en
WHERE "Id" = @id;
