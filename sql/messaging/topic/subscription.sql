-- name: SubscriptionListOfTopic :many
SELECT * FROM tenant."Subscriptions" WHERE "TopicId" = @topic_id ORDER BY "Endpoint";

-- name: SubscriptionListEndpoints :many
SELECT "Endpoint" FROM tenant."Subscriptions" WHERE "TopicId" = @topic_id;

-- name: SubscriptionList :many
SELECT s."Id", s."Endpoint", t."Arn"
FROM tenant."Subscriptions" s JOIN tenant."Topics" t ON t."Id" = s."TopicId"
WHERE t."Region" = @region::text AND @topic::text IN ('', t."Name") AND s."Id" > @after::uuid
    AND t."Name" LIKE ANY(@patterns::text[]) AND split_part(s."Endpoint", ':', 6) LIKE ANY(@patterns::text[])
ORDER BY s."Id"
LIMIT @max_subscriptions::int;

-- name: SubscriptionGet :one
SELECT * FROM tenant."Subscriptions" WHERE "TopicId" = @topic_id AND "Id" = @id;

-- name: SubscriptionGetByEndpoint :one
SELECT * FROM tenant."Subscriptions" WHERE "TopicId" = @topic_id AND "Endpoint" = @endpoint;

-- name: SubscriptionTotals :one
SELECT count(*) AS count, coalesce(sum("Size"), 0)::bigint AS size FROM tenant."Subscriptions" WHERE "TopicId" = @topic_id;

-- name: SubscriptionUpsert :exec
INSERT INTO tenant."Subscriptions" ("Id", "TopicId", "Endpoint", "Principal", "Attributes", "Size")
VALUES (@id, @topic_id, @endpoint, @principal, (@attributes::text)::jsonb, octet_length(@attributes::text))
ON CONFLICT ("Id") DO UPDATE SET "Attributes" = excluded."Attributes", "Size" = excluded."Size";

-- name: SubscriptionDelete :exec
DELETE FROM tenant."Subscriptions" WHERE "Id" = @id;
