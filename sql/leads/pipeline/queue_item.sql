-- An empty msg_id is none, and a msg_at of 'epoch' is now.
-- name: QueueItemInsert :batchmany
INSERT INTO tenant."QueueItems" ("Id", "DialogId", "ChannelName", "ChannelHandle", "ChannelHue", "Text", "MsgId", "MsgAt",
    "KeepOld", "SourceId", "Author", "Link", "ForwardedFrom", "Lineage", "FullText", "Force")
SELECT id, dialog_id, channel_name, channel_handle, channel_hue, body, nullif(msg_id, '')::bigint, coalesce(nullif(msg_at, 'epoch'), now()),
    keep_old, source_id, author, link, forwarded_from, lineage, full_text, forced
FROM (SELECT unnest(@ids::text[]) AS id, unnest(@dialog_ids::text[]) AS dialog_id, unnest(@channel_names::text[]) AS channel_name,
    unnest(@channel_handles::text[]) AS channel_handle, unnest(@channel_hues::text[]) AS channel_hue, unnest(@texts::text[]) AS body,
    unnest(@msg_ids::text[]) AS msg_id, unnest(@msg_ats::timestamptz[]) AS msg_at, unnest(@keep_olds::boolean[]) AS keep_old,
    unnest(@source_ids::text[]) AS source_id, unnest(@authors::text[]) AS author, unnest(@links::text[]) AS link, unnest(@forwarded_froms::text[]) AS forwarded_from,
    unnest(@lineages::text[]) AS lineage, unnest(@full_texts::text[]) AS full_text, unnest(@forces::boolean[]) AS forced) posts
ON CONFLICT ("DialogId", "MsgId") DO NOTHING
RETURNING "Id";

-- name: QueueItemKeepPosted :exec
UPDATE tenant."QueueItems" SET "KeepOld" = true WHERE NOT "KeepOld" AND "MsgAt" BETWEEN @since::timestamptz AND @until::timestamptz;

-- name: QueueItemKeepOld :exec
UPDATE tenant."QueueItems" SET "KeepOld" = true, "UpdatedAt" = now()
WHERE ("DialogId", "MsgId") IN (
    SELECT given.dialog_id, given.msg_id::bigint FROM (SELECT unnest(@dialog_ids::text[]) AS dialog_id, unnest(@msg_ids::text[]) AS msg_id) given
) AND NOT "KeepOld";

-- If the post is waiting already, that item is forced instead.
-- name: QueueItemForce :exec
INSERT INTO tenant."QueueItems" ("Id", "DialogId", "ChannelName", "ChannelHandle", "ChannelHue", "Text", "MsgId", "MsgAt",
    "SourceId", "Author", "Link", "ForwardedFrom", "Lineage", "FullText", "Part", "PartOf", "Force")
SELECT @id::text, r."DialogId", r."ChannelName", r."ChannelHandle", r."ChannelHue", r."Text", CASE WHEN r."Part" = 0 THEN r."MsgId" END, r."MsgAt",
    r."SourceId", r."Author", r."Link", r."ForwardedFrom", r."Lineage", r."FullText", r."Part", CASE WHEN r."Part" > 0 THEN r."MsgId" END, true
FROM tenant."RejectedItems" r WHERE r."Id" = @reject_id
ON CONFLICT ("DialogId", "MsgId") DO UPDATE SET "Force" = true, "UpdatedAt" = excluded."UpdatedAt";

-- name: QueueItemCount :one
SELECT count(*) FILTER (WHERE "Status" = 'new') AS new, count(*) FILTER (WHERE "Status" = 'filtered') AS filtered
FROM tenant."QueueItems";

-- name: QueueItemAny :one
SELECT EXISTS (SELECT FROM tenant."QueueItems");

-- name: QueueItemAnyOf :one
SELECT EXISTS (SELECT FROM tenant."QueueItems" WHERE "DialogId" = @dialog_id AND "MsgId" = ANY(@msg_ids::bigint[]));

-- With stale statistics, the planner would sort the whole backlog for each batch.
-- name: PlanWithoutSort :exec
SELECT set_config('enable_sort', 'off', true);

-- The size of a long text is known without reading it.
-- name: QueueItemOldest :many
SELECT sqlc.embed(q), now()::timestamptz AS now FROM tenant."QueueItems" q
WHERE q."Status" = @status ORDER BY q."CreatedAt"
LIMIT (
    SELECT count(*) FROM (
        SELECT sum(octet_length(o."Text") + octet_length(o."FullText")) OVER (ORDER BY o."CreatedAt" ROWS UNBOUNDED PRECEDING) AS bytes
        FROM tenant."QueueItems" o WHERE o."Status" = @status ORDER BY o."CreatedAt" LIMIT @max_rows::int) sums
    WHERE sums.bytes <= @max_bytes::int);

-- name: QueueItemList :many
SELECT "Id", "DialogId", "ChannelName", "ChannelHandle", "ChannelHue", "Text", "MsgId", "MsgAt", "Status", "Force", "KeepOld", "SourceId",
    "Author", "Link", "Lineage", "CreatedAt", "UpdatedAt", ''::text AS "FullText", "Part", "PartOf", "ForwardedFrom"
FROM tenant."QueueItems" WHERE "Status" = @status ORDER BY "CreatedAt" LIMIT @max_rows::int;

-- name: QueueItemListAfter :many
SELECT * FROM tenant."QueueItems" WHERE "Id" > @after ORDER BY "Id" LIMIT @max_rows::int;

-- name: QueueItemStage :many
UPDATE tenant."QueueItems" SET "Status" = 'filtered', "UpdatedAt" = now() WHERE "Id" = ANY(@ids::text[]) RETURNING "Id";

-- An item that was forced or exempted from the stale check after the pump read it stays, to be judged again.
-- name: QueueItemRemove :many
DELETE FROM tenant."QueueItems"
WHERE "Id" = ANY(@ids::text[]) AND (NOT "Force" OR "Id" = ANY(@forced::text[])) AND (NOT "KeepOld" OR "Id" = ANY(@kept::text[]))
RETURNING "Id";

-- name: QueueItemRemoveOfSource :one
WITH removed AS (DELETE FROM tenant."QueueItems" WHERE "SourceId" = @source_id RETURNING "Id"),
    released AS (DELETE FROM tenant."DedupEntries" WHERE "LeadId" IS NULL AND "ItemId" IN (SELECT r."Id" FROM removed r)),
    copies AS (DELETE FROM tenant."WaitingCopies" WHERE "ItemId" IN (SELECT r."Id" FROM removed r))
SELECT count(*) FROM removed;
