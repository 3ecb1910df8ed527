-- name: RejectUpsert :exec
INSERT INTO tenant."RejectedItems" AS r ("Id", "DialogId", "MsgId", "ChannelName", "ChannelHandle", "ChannelHue", "Text", "Stage",
    "Reason", "ReasonEn", "Kw", "Source", "SourceId", "Author", "Link", "Lineage", "MsgAt", "Signature", "FullText", "Part", "ForwardedFrom")
SELECT unnest(@ids::text[]), unnest(@dialog_ids::text[]), nullif(unnest(@msg_ids::text[]), '')::bigint, unnest(@channel_names::text[]),
    unnest(@channel_handles::text[]), unnest(@channel_hues::text[]), unnest(@texts::text[]), unnest(@stages::text[]),
    unnest(@reasons::text[]), unnest(@reasons_en::text[]), unnest(@kws::text[]), unnest(@sources::text[]), unnest(@source_ids::text[]),
    unnest(@authors::text[]), unnest(@links::text[]), unnest(@lineages::text[]), unnest(@msg_ats::timestamptz[]),
    unnest(@signatures::varbit[]), unnest(@full_texts::text[]), unnest(@parts::int[]), unnest(@forwarded_froms::text[])
ON CONFLICT ("Id") DO UPDATE
SET "ChannelName" = excluded."ChannelName", "ChannelHandle" = excluded."ChannelHandle", "ChannelHue" = excluded."ChannelHue",
    "Text" = excluded."Text", "Stage" = excluded."Stage", "Reason" = excluded."Reason", "ReasonEn" = excluded."ReasonEn",
    "Kw" = excluded."Kw", "Source" = excluded."Source", "SourceId" = excluded."SourceId", "Author" = excluded."Author",
    "Link" = excluded."Link", "Lineage" = excluded."Lineage", "MsgAt" = excluded."MsgAt", "RejectedAt" = excluded."RejectedAt",
    "Signature" = excluded."Signature", "FullText" = excluded."FullText", "ForwardedFrom" = excluded."ForwardedFrom",
    "Returned" = false, "ReturnedAt" = NULL, "ReturnReason" = ''
WHERE NOT (r."Returned" AND excluded."Stage" = 'dup');

-- name: RejectLoad :many
SELECT "Id", "DialogId", "MsgId", "ChannelName", "ChannelHandle", "ChannelHue", "Text", "Stage", "Reason", "ReasonEn", "Kw", "Source",
    "SourceId", "Author", "Link", "MsgAt", "RejectedAt", "Returned", "ReturnedAt", "ReturnReason", "Part",
    (CASE WHEN @whole::boolean THEN "FullText" ELSE '' END)::text AS full_text
FROM tenant."RejectedItems" WHERE "Id" = ANY(@ids::text[]);

-- name: RejectLock :one
SELECT "Text", "FullText", "Stage", "Returned", "RejectedAt" FROM tenant."RejectedItems" WHERE "Id" = @id FOR UPDATE;

-- name: RejectMarkReturned :one
UPDATE tenant."RejectedItems" SET "Returned" = true, "ReturnedAt" = now(), "ReturnReason" = @reason WHERE "Id" = @id
RETURNING "ReturnedAt"::timestamptz;

-- name: RejectDelete :exec
WITH gone AS (DELETE FROM tenant."RejectedItems" r WHERE r."Id" = @id RETURNING r.*)
INSERT INTO tenant."DeletedRejects" ("Id", "Row") SELECT gone."Id", to_jsonb(gone) - 'SearchTsv' - 'SearchText' FROM gone
ON CONFLICT ("Id") DO UPDATE SET "Row" = excluded."Row", "DeletedAt" = excluded."DeletedAt";

-- If the post has been refused again meanwhile, that newer reject stays.
-- name: RejectRestore :execrows
WITH back AS (
    DELETE FROM tenant."DeletedRejects" d WHERE d."Id" = @id AND d."DeletedAt" > now() - make_interval(mins => @minutes::int) RETURNING d."Row")
INSERT INTO tenant."RejectedItems" ("Id", "DialogId", "MsgId", "ChannelName", "ChannelHandle", "ChannelHue", "Text", "Stage",
    "Reason", "ReasonEn", "Kw", "Source", "SourceId", "Author", "Link", "Lineage", "MsgAt", "RejectedAt",
    "Returned", "ReturnedAt", "ReturnReason", "Signature", "FullText", "Part", "ForwardedFrom")
SELECT (r)."Id", (r)."DialogId", (r)."MsgId", (r)."ChannelName", (r)."ChannelHandle", (r)."ChannelHue", (r)."Text", (r)."Stage",
    (r)."Reason", (r)."ReasonEn", (r)."Kw", (r)."Source", (r)."SourceId", (r)."Author", (r)."Link", (r)."Lineage", (r)."MsgAt", (r)."RejectedAt",
    (r)."Returned", (r)."ReturnedAt", (r)."ReturnReason", (r)."Signature", (r)."FullText", (r)."Part", (r)."ForwardedFrom"
FROM (SELECT jsonb_populate_record(NULL::tenant."RejectedItems", back."Row") AS r FROM back) rows
ON CONFLICT ("Id") DO UPDATE SET "Stage" = "RejectedItems"."Stage";

-- name: RejectForgetDeleted :exec
DELETE FROM tenant."DeletedRejects" WHERE "DeletedAt" <= now() - make_interval(mins => @minutes::int);

-- name: RejectAnyDeleted :one
SELECT EXISTS (SELECT FROM tenant."DeletedRejects");

-- name: RejectDeleteOfSource :execrows
DELETE FROM tenant."RejectedItems" WHERE "SourceId" = @source_id;

-- name: RejectClear :execrows
DELETE FROM tenant."RejectedItems" WHERE "RejectedAt" < @before;

-- name: RejectPurge :execrows
DELETE FROM tenant."RejectedItems"
WHERE "Id" = ANY(ARRAY(
    SELECT r."Id" FROM tenant."RejectedItems" r WHERE r."RejectedAt" < now() - make_interval(days => @days::int)
    LIMIT @batch::int FOR UPDATE SKIP LOCKED));

-- name: RejectCountOld :one
SELECT count(*) FROM tenant."RejectedItems" WHERE "RejectedAt" < now() - make_interval(days => @days::int);

-- Seconds until a reject is next due to be purged. No row if there is none.
-- name: RejectNextExpiry :many
SELECT extract(epoch FROM "RejectedAt" + make_interval(days => @days::int) - now())::float8
FROM tenant."RejectedItems" ORDER BY "RejectedAt" LIMIT 1;

-- name: RejectChannels :many
SELECT "DialogId", max("ChannelName")::text AS name, max("ChannelHandle")::text AS handle, max("ChannelHue")::text AS hue, count(*)
FROM tenant."RejectedItems" GROUP BY "DialogId" ORDER BY count(*) DESC, "DialogId" LIMIT @max_rows::int;
