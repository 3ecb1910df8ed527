-- Returns the cards whose own post is deleted, and has now come again in the same chat.
-- The lock passes over a card that is deleted meanwhile, where the foreign key would fail.
-- name: RepostAdd :many
WITH added AS (
    INSERT INTO tenant."CardReposts" ("CardId", "DialogId", "MsgId", "SourceId", "PostedAt")
    SELECT n.card, n.dialog, n.msg, n.source, n.posted
    FROM (SELECT unnest(@card_ids::text[]) AS card, unnest(@dialog_ids::text[]) AS dialog, unnest(@msg_ids::bigint[]) AS msg,
        unnest(@source_ids::text[]) AS source, unnest(@posted_ats::timestamptz[]) AS posted) n
    JOIN tenant."Cards" c ON c."Id" = n.card
    WHERE (c."SourceDialogId", coalesce(c."SourceMsgId", 0)) <> (n.dialog, n.msg)
    FOR KEY SHARE OF c
    ON CONFLICT DO NOTHING
    RETURNING "CardId", "DialogId"
)
SELECT DISTINCT c."Id" FROM added JOIN tenant."Cards" c ON c."Id" = added."CardId"
WHERE c."SourceDialogId" = added."DialogId" AND c."Details" @> '{"postDeleted": true}';

-- name: RepostMarkDeleted :many
UPDATE tenant."CardReposts" SET "Deleted" = true WHERE "DialogId" = @dialog_id AND "MsgId" = ANY(@msg_ids::bigint[]) RETURNING "CardId";

-- name: RepostListLive :many
SELECT DISTINCT "CardId" FROM tenant."CardReposts" WHERE "CardId" = ANY(@card_ids::text[]) AND "DialogId" = @dialog_id AND NOT "Deleted";

-- A source carried a card if it made it or repeated it, and had it first if no other published it sooner.
-- name: RepostCountBySource :many
WITH carried AS (
    SELECT card, source, min(posted) AS posted, bool_or(taken) AS taken FROM (
        SELECT "Id" AS card, "SourceId" AS source, "ReceivedAt" AS posted, "Col" = 'taken' AS taken FROM tenant."Cards"
        UNION ALL
        SELECT "CardId", "SourceId", "PostedAt", false FROM tenant."CardReposts") posts
    GROUP BY card, source
)
SELECT source::text, count(*) AS carried, count(*) FILTER (WHERE is_first) AS had_first, count(*) FILTER (WHERE taken) AS taken
FROM (SELECT source, taken, posted = min(posted) OVER (PARTITION BY card) AS is_first FROM carried) ranked
GROUP BY source;
