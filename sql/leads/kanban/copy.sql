-- The lock passes over a card that is deleted meanwhile, where the foreign key would fail.
-- name: CopyAdd :many
INSERT INTO tenant."CardCopies" ("CardId", "DialogId", "ChannelName", "ChannelHandle", "ChannelHue", "Link")
SELECT n.card, n.dialog, n.name, n.handle, n.hue, n.link
FROM (SELECT unnest(@card_ids::text[]) AS card, unnest(@dialog_ids::text[]) AS dialog, unnest(@names::text[]) AS name,
    unnest(@handles::text[]) AS handle, unnest(@hues::text[]) AS hue, unnest(@links::text[]) AS link) n
JOIN tenant."Cards" c ON c."Id" = n.card
WHERE (c."SourceDialogId", coalesce(c."Details" #>> '{ch,name}', '')) <> (n.dialog, n.name)
FOR KEY SHARE OF c
ON CONFLICT DO NOTHING
RETURNING "CardId";

-- A chat stays among a card's copies if another source has brought the post from it too.
-- name: CopyDeleteOfSource :exec
WITH reposts AS (DELETE FROM tenant."CardReposts" d WHERE d."SourceId" = @source_id RETURNING d."CardId", d."DialogId")
DELETE FROM tenant."CardCopies" o USING reposts r
WHERE (o."CardId", o."DialogId") = (r."CardId", r."DialogId") AND NOT EXISTS (
    SELECT FROM tenant."CardReposts" k WHERE (k."CardId", k."DialogId") = (o."CardId", o."DialogId") AND k."SourceId" <> @source_id);
