-- name: OutcomeAdd :exec
INSERT INTO tenant."OutcomeCounts" AS o ("Hour", "Outcome", "Count")
SELECT date_trunc('hour', now(), 'UTC'), outcome, count(*) FROM (SELECT unnest(@outcomes::text[]) AS outcome) outcomes GROUP BY outcome
ON CONFLICT ("Hour", "Outcome") DO UPDATE SET "Count" = o."Count" + excluded."Count";

-- name: OutcomeTakeBack :exec
UPDATE tenant."OutcomeCounts" SET "Count" = "Count" - 1 WHERE "Hour" = @hour AND "Outcome" = @outcome AND "Count" > 0;

-- name: OutcomeSum :many
SELECT "Outcome", sum("Count")::bigint AS count FROM tenant."OutcomeCounts"
WHERE "Hour" >= date_trunc('hour', now(), 'UTC') - make_interval(hours => @hours::int) GROUP BY "Outcome";

-- name: OutcomePurge :exec
DELETE FROM tenant."OutcomeCounts" WHERE "Hour" < date_trunc('hour', now(), 'UTC') - make_interval(hours => @hours::int);
