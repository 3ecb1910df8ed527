-- name: CardArchiveOld :many
UPDATE tenant."Cards" SET "Col" = 'archive', "PrevCol" = 'inbox', "PrevLabel" = "Label", "Moves" = '[]', "MoveId" = NULL, "MovedAt" = now()
WHERE "Id" = ANY(ARRAY(
    SELECT c."Id" FROM tenant."Cards" c
    WHERE c."Col" = 'inbox' AND c."ReceivedAt" < now() - make_interval(days => @days::int)
        AND (c."KeptAt" IS NULL OR c."KeptAt" < now() - make_interval(days => @days::int))
    LIMIT @batch::int FOR UPDATE SKIP LOCKED))
RETURNING "Id";

-- name: CardPurgeTrash :many
DELETE FROM tenant."Cards"
WHERE "Id" = ANY(ARRAY(
    SELECT c."Id" FROM tenant."Cards" c
    WHERE c."Col" = 'trash' AND c."MovedAt" < now() - make_interval(days => @days::int)
    LIMIT @batch::int FOR UPDATE SKIP LOCKED))
RETURNING "Id";

-- Seconds until a card is next due to be archived or purged. No row if none ever is.
-- name: CardNextExpiry :many
SELECT extract(epoch FROM min(CASE "Col"
    WHEN 'trash' THEN "MovedAt" + make_interval(days => @trash_days::int)
    ELSE greatest("ReceivedAt", "KeptAt") + make_interval(days => @archive_days::int) END) - now())::float8
FROM tenant."Cards"
WHERE "Col" = 'trash' OR ("Col" = 'inbox' AND @archive_days::int > 0)
HAVING count(*) > 0;

-- name: CardCountOld :one
SELECT count(*) FROM tenant."Cards" c
WHERE c."Col" = 'inbox' AND c."ReceivedAt" < now() - make_interval(days => @days::int)
    AND (c."KeptAt" IS NULL OR c."KeptAt" < now() - make_interval(days => @days::int));
