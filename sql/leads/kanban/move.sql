-- name: CardListPlaces :many
SELECT "Id", "Col", "PrevCol", "Label", "PrevLabel", "Moves", "SourceMsg", now()::timestamptz AS now
FROM tenant."Cards" WHERE "Id" = ANY(@ids::text[]);

-- name: CardListOfMove :many
SELECT "Id" FROM tenant."Cards" WHERE "MoveId" = @move_id::text;

-- A kept_at of 'epoch' is none.
-- name: CardSetPlaces :exec
UPDATE tenant."Cards" c
SET "Col" = n.col, "PrevCol" = n.prev_col, "Label" = n.label, "PrevLabel" = n.prev_label, "MovedAt" = now(),
    "Moves" = n.moves::jsonb, "MoveId" = n.moves::jsonb -> -1 ->> 'id', "KeptAt" = greatest(c."KeptAt", nullif(n.kept_at, 'epoch'))
FROM (SELECT unnest(@ids::text[]) AS id, unnest(@cols::text[]) AS col, unnest(@prev_cols::text[]) AS prev_col, unnest(@labels::text[]) AS label,
    unnest(@prev_labels::text[]) AS prev_label, unnest(@moves::text[]) AS moves, unnest(@kept_ats::timestamptz[]) AS kept_at) n
WHERE c."Id" = n.id;

-- name: CardMoveOffBoard :many
UPDATE tenant."Cards"
SET "Col" = 'inbox', "PrevCol" = 'inbox', "Label" = '', "PrevLabel" = '', "Moves" = '[]', "MoveId" = NULL, "MovedAt" = now(), "KeptAt" = now()
WHERE "Col" = @board
RETURNING "Id";
