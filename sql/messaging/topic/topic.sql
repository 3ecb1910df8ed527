-- TopicGet takes the empty region for any, and so gives two rows for a name that several have.
-- name: TopicGet :many
SELECT * FROM tenant."Topics" WHERE "Name" = @name AND @region::text IN ('', "Region") LIMIT 2;

-- TopicLock begins every change to a topic or its subscriptions, and gives it a new version.
-- name: TopicLock :one
UPDATE tenant."Topics" SET "Version" = "Version" + 1 WHERE "Id" = @id RETURNING *;

-- TopicAssertVersion fails its transaction unless the topic has the version.
-- name: TopicAssertVersion :batchexec
SELECT 1 / count(*) FROM tenant."Topics" WHERE "Id" = @id::bigint AND "Version" = @version::bigint;

-- name: TopicOutdateSubscribed :execrows
UPDATE tenant."Topics" SET "Version" = "Version" + 1
WHERE "Id" IN (SELECT "TopicId" FROM tenant."Subscriptions" WHERE "Endpoint" = @queue_arn::text);

-- TopicLockNames makes one tenant's creations take turns, so that the quota holds.
-- name: TopicLockNames :exec
SELECT pg_advisory_xact_lock('tenant."Topics"'::regclass::oid::int, 0);

-- name: TopicCount :one
SELECT count(*) FROM tenant."Topics";

-- name: TopicInsert :exec
INSERT INTO tenant."Topics" ("Name", "Region", "Arn", "Attributes", "Tags") VALUES (@name, @region, @arn, (@attributes::text)::jsonb, (@tags::text)::jsonb);

-- name: TopicUpdate :exec
UPDATE tenant."Topics" SET "Attributes" = (@attributes::text)::jsonb, "Tags" = (@tags::text)::jsonb WHERE "Id" = @id;

-- name: TopicDelete :exec
DELETE FROM tenant."Topics" WHERE "Id" = @id;

-- name: TopicList :many
SELECT sqlc.embed(t), (SELECT count(*) FROM tenant."Subscriptions" s WHERE s."TopicId" = t."Id") AS subscriptions
FROM tenant."Topics" t
WHERE (t."Name", t."Region") > (@after_name::text, @after_region::text) AND @region::text IN ('', t."Region") AND t."Name" LIKE ANY(@patterns::text[])
ORDER BY t."Name", t."Region"
LIMIT @max_topics::int;
