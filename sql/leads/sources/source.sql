-- Holds the tenant's other additions back, so that the quota is exact.
-- name: SourceLockAdditions :exec
SELECT pg_advisory_xact_lock(hashtextextended('sources:' || @tenant::text, 0));

-- name: SourceInsert :one
INSERT INTO tenant."Sources" ("Id", "Kind", "Key", "Address", "Secret", "Title", "IntervalSeconds")
VALUES (@id, @kind, @key, @address, @secret, @title, @interval_seconds)
RETURNING *;

-- A feed's cursor is long, and only its poll needs it.
-- name: SourceList :many
SELECT "Id", "Kind", "Key", "Address", "Secret", "Title", "Name", "Enabled", "IntervalSeconds",
    (CASE "Kind" WHEN 'channel' THEN "Cursor" - 'newest' ELSE '{}' END)::jsonb AS "Cursor", "NextPollAt",
    "LeasedUntil", "Lease", "Failures", "LastSuccessAt", "LastErrorAt", "LastErrorCode", "LastError", "LastErrorEn", "PostsRead",
    "CardsMade", "CreatedAt", "BackfillSince"
FROM tenant."Sources" ORDER BY "Id";

-- name: SourceGet :one
SELECT * FROM tenant."Sources" WHERE "Id" = @id;

-- poll_now replaces even an earlier time, which is how a poll under way learns of the request.
-- Citus takes now() in no CASE, hence least.
-- name: SourceChange :one
UPDATE tenant."Sources"
SET "Name" = coalesce(sqlc.narg(name), "Name"), "Enabled" = coalesce(sqlc.narg(enabled), "Enabled"),
    "IntervalSeconds" = coalesce(sqlc.narg(interval_seconds), "IntervalSeconds"), "Secret" = coalesce(sqlc.narg(secret), "Secret"),
    "BackfillSince" = least("BackfillSince", now() - make_interval(days => sqlc.narg(backfill_days)::int)),
    "NextPollAt" = least(CASE WHEN NOT @poll_now::boolean THEN "NextPollAt" END, (SELECT now() WHERE @poll_now::boolean))
WHERE "Id" = @id
RETURNING *;

-- name: SourceDelete :exec
DELETE FROM tenant."Sources" WHERE "Id" = @id;

-- name: SourceAddCards :exec
UPDATE tenant."Sources" SET "CardsMade" = "CardsMade" + cardinality(array_positions(@ids::text[], "Id")) WHERE "Id" = ANY(@ids::text[]);

-- name: SourceListQueues :many
SELECT "Id", "Key", "Enabled", extract(epoch FROM now() - "CreatedAt")::float8 AS age_seconds
FROM tenant."Sources" WHERE "Kind" = 'queue' ORDER BY "Id";

-- name: SourceAddQueue :exec
INSERT INTO tenant."Sources" ("Id", "Kind", "Key", "Address", "IntervalSeconds", "NextPollAt")
VALUES (@id, 'queue', @name::text, @name::text, 0, NULL)
ON CONFLICT DO NOTHING;

-- SourceCountTaken finds no row once the queue's source is paused, and its messages must then stay.
-- name: SourceCountTaken :execrows
UPDATE tenant."Sources" SET "Failures" = 0, "LastSuccessAt" = now(), "PostsRead" = "PostsRead" + @posts WHERE "Id" = @id AND "Enabled";
