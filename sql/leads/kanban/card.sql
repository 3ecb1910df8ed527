-- name: CardInsert :exec
INSERT INTO tenant."Cards" ("Id", "Col", "ReceivedAt", "KeptAt", "Pay", "Title", "Summary", "SourceMsg", "Contact",
    "SourceDialogId", "SourceMsgId", "SourceId", "Details", "Signature", "FullText", "Terms")
SELECT unnest(@ids::text[]), unnest(@cols::text[]), unnest(@received_ats::timestamptz[]),
    nullif(unnest(@kept_ats::timestamptz[]), 'epoch'), unnest(@pays::float8[]), unnest(@titles::text[]), unnest(@summaries::text[]),
    unnest(@source_msgs::text[]), unnest(@contacts::text[]), unnest(@dialog_ids::text[]), nullif(unnest(@msg_ids::text[]), '')::bigint,
    unnest(@source_ids::text[]), unnest(@details::text[])::jsonb, unnest(@signatures::varbit[]), unnest(@full_texts::text[]),
    unnest(@terms::bytea[]);

-- name: CardLoad :many
SELECT "Id", "Seq", "Col", "PrevCol", "Label", "ReceivedAt", "CreatedAt", "Title", "Summary", "SourceMsg", "Contact",
    "SourceDialogId", "SourceMsgId", "SourceId", "Details", "Comments", "Pay", "Seen", "Assignee", "RemindAt", "Reminded", "Moves",
    (CASE WHEN @whole::boolean THEN "FullText" ELSE '' END)::text AS full_text,
    array_to_json(ARRAY(
        SELECT json_build_object('dialogId', o."DialogId", 'link', o."Link",
            'ch', json_build_object('name', o."ChannelName", 'handle', o."ChannelHandle", 'hue', o."ChannelHue"))
        FROM tenant."CardCopies" o WHERE o."CardId" = c."Id" ORDER BY o."SeenAt" LIMIT 100))::text AS also_in
FROM tenant."Cards" c WHERE "Id" = ANY(@ids::text[]);

-- name: CardLock :one
SELECT jsonb_array_length("Comments") AS comments FROM tenant."Cards" WHERE "Id" = @id FOR UPDATE;

-- name: CardLockAll :exec
SELECT FROM tenant."Cards" WHERE "Id" = ANY(@ids::text[]) ORDER BY "Id" FOR NO KEY UPDATE;

-- Apart from the details, since it has the search columns computed anew.
-- name: CardSetTexts :batchexec
UPDATE tenant."Cards" SET "Title" = @title, "Summary" = @summary, "Contact" = @contact WHERE "Id" = @id;

-- name: CardSetDetails :exec
UPDATE tenant."Cards" c SET "Pay" = n.pay, "Details" = n.details::jsonb, "Signature" = n.signature, "Terms" = n.terms
FROM (SELECT unnest(@ids::text[]) AS id, unnest(@pays::float8[]) AS pay, unnest(@details::text[]) AS details,
    unnest(@signatures::varbit[]) AS signature, unnest(@terms::bytea[]) AS terms) n
WHERE c."Id" = n.id;

-- name: CardListUnread :many
SELECT "Id" FROM tenant."Cards" WHERE "Signature" IS NULL OR "Terms" IS NULL ORDER BY "Seq" LIMIT @max_rows::int;

-- name: CardListOfMessages :many
SELECT DISTINCT made."Id" FROM (SELECT unnest(@dialog_ids::text[]) AS dialog, unnest(@msg_ids::bigint[]) AS id) m, LATERAL (
    SELECT c."Id" FROM tenant."Cards" c WHERE c."SourceDialogId" = m.dialog AND c."SourceMsgId" = m.id LIMIT 100) made;

-- name: CardComment :exec
UPDATE tenant."Cards"
SET "Comments" = "Comments" || jsonb_build_object(
    'id', @comment_id::text, 'by', @author::text, 'text', @text::text, 'at', (extract(epoch FROM now()) * 1000)::bigint)
WHERE "Id" = @id;

-- name: CardDelete :execrows
DELETE FROM tenant."Cards" WHERE "Id" = @id;

-- name: CardDeleteColumn :many
DELETE FROM tenant."Cards"
WHERE "Id" = ANY(ARRAY(SELECT c."Id" FROM tenant."Cards" c WHERE c."Col" = @col AND c."MovedAt" < @before LIMIT @batch::int FOR UPDATE))
RETURNING "Id";

-- A card on a board has a label only if the user put it there.
-- name: CardDeleteOfSource :many
DELETE FROM tenant."Cards" c
WHERE c."SourceId" = @source_id AND c."Col" <> 'taken' AND c."Label" IN ('', 'spam') AND c."Comments" = '[]'
    AND c."Assignee" IS NULL AND c."RemindAt" IS NULL
    AND NOT jsonb_path_exists(c."Details", '$.edited[*] ? (@ != null)')
    AND NOT EXISTS (SELECT FROM tenant."CardReposts" r WHERE r."CardId" = c."Id" AND starts_with(r."SourceId", @live_prefix::text))
RETURNING c."Id";

-- name: CardCountOfSource :one
SELECT count(*) FROM tenant."Cards" WHERE "SourceId" = @source_id;

-- name: CardCountByColumn :many
SELECT "Col", count(*) FROM tenant."Cards" GROUP BY "Col";

-- name: CardCountUnseen :many
SELECT "Col", count(*) FROM tenant."Cards" WHERE NOT "Seen" GROUP BY "Col";

-- name: CardCountDue :one
SELECT count(*), now()::timestamptz AS now FROM tenant."Cards" WHERE "RemindAt" IS NOT NULL AND "Reminded" AND "Col" <> 'trash';

-- name: CardLastSeq :one
SELECT coalesce(max("Seq"), 0)::bigint FROM tenant."Cards";

-- name: CardListAfter :many
SELECT "Id" FROM tenant."Cards" WHERE "Seq" > @seq::bigint ORDER BY "Seq" LIMIT @max_rows::int;
