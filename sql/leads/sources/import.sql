-- name: ImportBegin :exec
INSERT INTO tenant."Imports" ("Id", "Name", "Size") VALUES (@id, @name, @size);

-- name: ImportForgetOld :exec
DELETE FROM tenant."Imports" WHERE "Id" IN (SELECT i."Id" FROM tenant."Imports" i ORDER BY i."Id" DESC OFFSET @keep::int FOR UPDATE SKIP LOCKED);

-- name: ImportAdvance :exec
UPDATE tenant."Imports" SET "BytesRead" = @bytes_read, "Read" = @read, "Queued" = @queued, "Old" = @old, "UpdatedAt" = now() WHERE "Id" = @id;

-- name: ImportEnd :exec
UPDATE tenant."Imports" SET "Ended" = true, "Error" = @message, "ErrorEn" = @message_en, "UpdatedAt" = now() WHERE "Id" = @id;

-- name: ImportList :many
SELECT sqlc.embed(i), (i."UpdatedAt" < now() - make_interval(secs => @silence_seconds::float8))::boolean AS silent
FROM tenant."Imports" i ORDER BY i."Id" DESC;

-- name: ImportAddCards :exec
UPDATE tenant."Imports" SET "CardsMade" = "CardsMade" + cardinality(array_positions(@ids::text[], "Id")) WHERE "Id" = ANY(@ids::text[]);

-- name: ImportIsRunning :one
SELECT (NOT "Ended" AND "UpdatedAt" >= now() - make_interval(secs => @silence_seconds::float8))::boolean FROM tenant."Imports" WHERE "Id" = @id;

-- name: ImportMarkUndone :exec
UPDATE tenant."Imports" SET "Undone" = true, "CardsMade" = @kept WHERE "Id" = @id;
