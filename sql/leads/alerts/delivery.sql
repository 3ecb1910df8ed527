-- The lock keeps an alert from being deleted or switched off between the join and the commit.
-- name: DeliveryInsert :execrows
INSERT INTO tenant."AlertDeliveries" ("AlertId", "CardId", "Reminder")
SELECT a."Id", c.id, @reminder::boolean
FROM (SELECT unnest(@card_ids::text[]) AS id, unnest(@cols::text[]) AS col, generate_subscripts(@cols::text[], 1) AS place) c
JOIN (SELECT "Id", "Col" FROM tenant."Alerts" WHERE "Enabled" FOR KEY SHARE) a ON a."Col" = c.col
ORDER BY c.place;

-- A card that was refused goes behind the others, so that it holds up none.
-- name: DeliveryNext :many
SELECT "Id", "CardId", "CreatedAt", "Reminder" FROM tenant."AlertDeliveries" WHERE "AlertId" = @alert_id AND ("CreatedAt" <= @cutoff OR "Reminder")
ORDER BY "Refusals", "Id" LIMIT @max_rows::int;

-- name: DeliveryIDs :many
SELECT "Id" FROM tenant."AlertDeliveries" WHERE "AlertId" = @alert_id AND "CreatedAt" <= @cutoff AND NOT "Reminder";

-- name: DeliveryDelete :exec
DELETE FROM tenant."AlertDeliveries" WHERE "Id" = ANY(@ids::bigint[]);

-- name: DeliveryRefuse :exec
UPDATE tenant."AlertDeliveries" SET "Refusals" = "Refusals" + 1 WHERE "Id" = ANY(@ids::bigint[]);

-- name: DeliveryGiveUp :execrows
DELETE FROM tenant."AlertDeliveries"
WHERE "AlertId" = @alert_id AND ("Refusals" >= @max_refusals::int OR (@expires::boolean AND "CreatedAt" < now() - make_interval(days => @days::int)));

-- name: DeliveryClear :exec
DELETE FROM tenant."AlertDeliveries" WHERE "AlertId" = @alert_id;
