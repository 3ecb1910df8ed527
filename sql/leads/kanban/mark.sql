-- name: CardSetSeen :exec
UPDATE tenant."Cards" SET "Seen" = @seen WHERE "Id" = @id;

-- A card that is locked is being worked on, and waiting for it could deadlock.
-- name: CardSetColumnSeen :many
UPDATE tenant."Cards" SET "Seen" = true
WHERE "Id" = ANY(ARRAY(SELECT c."Id" FROM tenant."Cards" c WHERE c."Col" = @col AND NOT c."Seen" FOR NO KEY UPDATE SKIP LOCKED))
RETURNING "Id";

-- name: CardSetAssignee :exec
UPDATE tenant."Cards" SET "Assignee" = sqlc.narg(assignee) WHERE "Id" = @id;

-- Setting the same time again does not remind again.
-- name: CardSetReminder :exec
UPDATE tenant."Cards" SET "RemindAt" = sqlc.narg(remind_at), "Reminded" = false WHERE "Id" = @id AND "RemindAt" IS DISTINCT FROM sqlc.narg(remind_at);

-- name: CardRemind :many
UPDATE tenant."Cards" SET "Reminded" = true
WHERE "Id" = ANY(ARRAY(
    SELECT c."Id" FROM tenant."Cards" c WHERE c."RemindAt" <= now() AND NOT c."Reminded" AND c."Col" <> 'trash'
    ORDER BY c."RemindAt" LIMIT @batch::int FOR NO KEY UPDATE SKIP LOCKED))
RETURNING "Id";

-- Seconds until a reminder is next due. No row if none is set.
-- name: CardNextReminder :many
SELECT extract(epoch FROM "RemindAt" - now())::float8 FROM tenant."Cards"
WHERE "RemindAt" IS NOT NULL AND NOT "Reminded" AND "Col" <> 'trash' ORDER BY "RemindAt" LIMIT 1;
