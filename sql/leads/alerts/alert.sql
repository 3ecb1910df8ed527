-- An empty id stands for every alert.
-- name: AlertList :many
SELECT sqlc.embed(a), d.waiting, d.reminders, coalesce(d.oldest, now())::timestamptz AS oldest,
    greatest(p."NotBefore", now())::timestamptz AS not_before, now()::timestamptz AS now
FROM tenant."Alerts" a
CROSS JOIN LATERAL (SELECT count(*) AS waiting, count(*) FILTER (WHERE "Reminder") AS reminders, min("CreatedAt") AS oldest
    FROM tenant."AlertDeliveries" WHERE "AlertId" = a."Id") d
LEFT JOIN tenant."AlertPaces" p ON p."Destination" = a."Destination"
WHERE @id::text = '' OR a."Id" = @id::text
ORDER BY a."CreatedAt";

-- name: AlertGet :one
SELECT sqlc.embed(a), now()::timestamptz AS now FROM tenant."Alerts" a WHERE a."Id" = @id;

-- name: AlertLock :one
SELECT * FROM tenant."Alerts" WHERE "Id" = @id FOR UPDATE;

-- name: AlertCount :one
SELECT count(*) FROM tenant."Alerts";

-- name: AlertCountByColumn :many
SELECT "Col", count(*) FROM tenant."Alerts" GROUP BY "Col";

-- name: AlertListColumns :many
SELECT DISTINCT "Col" FROM tenant."Alerts" WHERE "Enabled";

-- name: AlertUpsert :exec
INSERT INTO tenant."Alerts" ("Id", "Col", "Kind", "Enabled", "Address", "Destination", "Schedule", "Language")
VALUES (@id, @col, @kind, @enabled, @address, @destination, sqlc.arg(schedule)::text::jsonb, @language)
ON CONFLICT ("Id") DO UPDATE
SET "Col" = excluded."Col", "Enabled" = excluded."Enabled", "Address" = excluded."Address", "Destination" = excluded."Destination",
    "Schedule" = excluded."Schedule", "Language" = excluded."Language", "Failures" = 0, "LastError" = '', "LastErrorEn" = '';

-- name: AlertSucceed :exec
UPDATE tenant."Alerts" SET "Sent" = "Sent" + @sent::bigint, "LastSentAt" = now(), "Failures" = 0, "LastError" = '', "LastErrorEn" = ''
WHERE "Id" = @id;

-- name: AlertFail :exec
UPDATE tenant."Alerts" SET "Dropped" = "Dropped" + @dropped::bigint, "Failures" = "Failures" + 1, "LastError" = @error, "LastErrorEn" = @error_en
WHERE "Id" = @id;

-- name: AlertDelete :execrows
DELETE FROM tenant."Alerts" WHERE "Id" = @id;

-- name: AlertDeleteByColumn :exec
DELETE FROM tenant."Alerts" WHERE "Col" = @col;
