-- name: BoardList :many
SELECT * FROM tenant."Boards" ORDER BY "Position", "CreatedAt", "Id";

-- name: BoardLock :one
SELECT * FROM tenant."Boards" WHERE "Id" = @id FOR NO KEY UPDATE;

-- Keeps boards from being deleted while cards are put on them.
-- name: BoardHold :many
SELECT "Id" FROM tenant."Boards" WHERE "Id" = ANY(@ids::text[]) FOR KEY SHARE;

-- name: BoardHoldAll :many
SELECT "Id" FROM tenant."Boards" FOR KEY SHARE;

-- name: BoardTally :one
SELECT count(*) AS boards, coalesce(max("Position") + 1, 0)::int AS next_position FROM tenant."Boards";

-- name: BoardUpsert :exec
INSERT INTO tenant."Boards" ("Id", "Name", "Color", "Position", "Suggested", "AutoFile", "Rules")
VALUES (@id, @name, @color, @position, @suggested, @auto_file, sqlc.arg(rules)::text::jsonb)
ON CONFLICT ("Id") DO UPDATE
SET "Name" = excluded."Name", "Color" = excluded."Color", "Position" = excluded."Position",
    "Suggested" = excluded."Suggested", "AutoFile" = excluded."AutoFile", "Rules" = excluded."Rules";

-- name: BoardDelete :execrows
DELETE FROM tenant."Boards" WHERE "Id" = @id;
