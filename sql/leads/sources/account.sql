-- name: AccountInsert :exec
INSERT INTO tenant."TelegramAccounts" ("Id", "Status", "Secret", "DueAt") VALUES (@id, @status, @secret, now() + make_interval(secs => @seconds::float8));

-- due_seconds is how soon the job has work for one that is not idle.
-- name: AccountList :many
SELECT a."Id", a."Status", a."TelegramId", a."Name", a."Handle", a."CreatedAt", a."WaitUntil", (a."WaitUntil" > now())::boolean AS waiting, d.dialogs,
    (a."LeasedUntil" > now())::boolean AS leased,
    coalesce(extract(epoch FROM greatest(least(CASE WHEN a."Status" <> 'revoked' THEN a."DueAt" END, d.next_poll), a."WaitUntil", a."LeasedUntil") - now()), 0)::float8 AS due_seconds,
    (a."Status" = 'revoked' AND d.next_poll IS NULL)::boolean AS idle
FROM tenant."TelegramAccounts" a, LATERAL (
    SELECT count(*)::int AS dialogs, min(s."NextPollAt") FILTER (WHERE s."Enabled") AS next_poll FROM tenant."Sources" s
    WHERE s."Kind" = 'dialog' AND starts_with(s."Key", a."TelegramId" || ':')) d
ORDER BY a."Id";

-- name: AccountListLogins :many
SELECT "Id", "Secret" FROM tenant."TelegramAccounts" WHERE "Secret" IS NOT NULL;

-- name: AccountAcquire :one
WITH held AS (
    UPDATE tenant."TelegramAccounts" a SET "Lease" = @lease::uuid, "LeasedUntil" = now() + make_interval(secs => @lease_seconds::float8)
    WHERE a."Id" = @id AND a."LeasedUntil" < now()
    RETURNING a.*
)
SELECT "Status", "TelegramId", "Secret", extract(epoch FROM "WaitUntil" - now())::float8 AS wait_seconds, ("DueAt" <= now())::boolean AS is_due, now()::timestamptz AS now
FROM held;

-- name: AccountRenew :execrows
UPDATE tenant."TelegramAccounts" SET "LeasedUntil" = now() + make_interval(secs => @lease_seconds::float8) WHERE "Id" = @id AND "Lease" = @lease::uuid;

-- name: AccountRelease :exec
UPDATE tenant."TelegramAccounts"
SET "Lease" = NULL, "LeasedUntil" = 'epoch', "Status" = @status, "Secret" = @secret, "WaitUntil" = greatest("WaitUntil", now() + make_interval(secs => @wait_seconds::float8))
WHERE "Id" = @id;

-- name: AccountSetDue :exec
UPDATE tenant."TelegramAccounts" SET "DueAt" = now() + make_interval(secs => @seconds::float8) WHERE "Id" = @id;

-- name: AccountSetUser :exec
UPDATE tenant."TelegramAccounts" SET "TelegramId" = @telegram_id::bigint, "Name" = @name, "Handle" = @handle WHERE "Id" = @id;

-- name: AccountDelete :exec
DELETE FROM tenant."TelegramAccounts" WHERE "Id" = @id;

-- name: AccountDeleteRevoked :exec
DELETE FROM tenant."TelegramAccounts" WHERE "TelegramId" = @telegram_id::bigint AND "Status" = 'revoked';

-- A dialog that is due within half its interval is read on the same connection, so that an account's dialogs fall into step.
-- name: DialogList :many
SELECT "Id", "Key", "Name", "Cursor", "IntervalSeconds", "Failures", "NextPollAt", "BackfillSince",
    ("Enabled" AND "NextPollAt" <= now() + make_interval(secs => CASE WHEN "Failures" = 0 THEN "IntervalSeconds" / 2 ELSE 0 END))::boolean AS is_due
FROM tenant."Sources" WHERE "Kind" = 'dialog' AND starts_with("Key", @prefix::text)
ORDER BY "NextPollAt", "Id";

-- name: DialogInsert :execrows
INSERT INTO tenant."Sources" ("Id", "Kind", "Key", "Address", "Title", "IntervalSeconds", "Cursor")
VALUES (@id, 'dialog', @key, @address, @title, @interval_seconds, (@cursor::text)::jsonb)
ON CONFLICT DO NOTHING;

-- A poll that was asked for meanwhile stands.
-- name: DialogSetNextPoll :exec
UPDATE tenant."Sources" SET "NextPollAt" = now() + make_interval(secs => @wait_seconds::float8) WHERE "Id" = @id AND "NextPollAt" = sqlc.narg(was);

-- name: DialogPollAll :exec
UPDATE tenant."Sources" SET "NextPollAt" = now() WHERE "Kind" = 'dialog' AND starts_with("Key", @prefix::text);

-- name: DialogDelete :execrows
DELETE FROM tenant."Sources" WHERE "Kind" = 'dialog' AND starts_with("Key", @prefix::text) AND (@every::boolean OR "Id" = ANY(@ids::text[]));

-- name: SourceCount :one
SELECT count(*)::int FROM tenant."Sources";

-- name: AccountLockUser :one
SELECT "TelegramId" FROM tenant."TelegramAccounts" WHERE "Id" = @id FOR SHARE;
