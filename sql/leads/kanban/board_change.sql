-- Held until the commit, so that changes are numbered in the order in which readers can see them.
-- name: BoardChangeLock :exec
INSERT INTO tenant."BoardChanges" ("Seq", "Event", "CardIds") VALUES (0, '', '{}') ON CONFLICT ("Seq") DO UPDATE SET "Event" = '';

-- name: BoardChangeAdd :exec
WITH latest AS (SELECT max(l."Seq") AS seq FROM tenant."BoardChanges" l),
    trimmed AS (DELETE FROM tenant."BoardChanges" t WHERE t."Seq" = nullif((SELECT seq FROM latest) - @kept::bigint, 0))
INSERT INTO tenant."BoardChanges" ("Seq", "Event", "CardIds") SELECT seq + 1, @event::text, @card_ids::text[] FROM latest;

-- name: BoardChangeLast :one
SELECT coalesce(max("Seq"), 0)::bigint FROM tenant."BoardChanges";

-- name: BoardChangeListAfter :many
SELECT * FROM tenant."BoardChanges" WHERE "Seq" > @seq::bigint ORDER BY "Seq" LIMIT @max_rows::int;
