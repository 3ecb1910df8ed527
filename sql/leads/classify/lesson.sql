-- name: ModelHead :one
SELECT "Version", "Epoch", "SortedAt" FROM tenant."Model";

-- The row stays locked until the commit, so versions become visible in order.
-- name: ModelAdvance :one
UPDATE tenant."Model" SET "Version" = "Version" + 1 RETURNING "Version";

-- name: ModelNoteSorting :exec
UPDATE tenant."Model" SET "SortedAt" = statement_timestamp();

-- name: ModelNewEpoch :exec
UPDATE tenant."Model" SET "Epoch" = "Epoch" + 1;

-- Only spam can be unlearned past nothing, which says that the text is not spam.
-- name: LessonAdd :exec
WITH weighed AS MATERIALIZED (
    SELECT n.label, n.hash, n.features, greatest(n.weight + coalesce(
        (SELECT o."Weight" FROM tenant."Lessons" o WHERE o."Label" = n.label AND o."TextHash" = n.hash), 0),
        CASE WHEN n.label = 'spam' THEN -100 ELSE 0 END) AS weight
    FROM (SELECT unnest(@labels::text[]) AS label, unnest(@hashes::bigint[]) AS hash, unnest(@weights::int[]) AS weight, unnest(@features::bytea[]) AS features) n
)
INSERT INTO tenant."Lessons" AS l ("Label", "TextHash", "Weight", "Features", "Version")
SELECT label, hash, weight, features, @version::bigint FROM weighed
ON CONFLICT ("Label", "TextHash") DO UPDATE SET "Weight" = least(excluded."Weight", 100000), "Version" = excluded."Version", "TaughtAt" = excluded."TaughtAt";

-- name: LessonCrowdedLabels :many
SELECT "Label" FROM tenant."Lessons" WHERE "Label" = ANY(@labels::text[]) GROUP BY "Label" HAVING count(*) > @most::int;

-- The user's own lessons outlast the AI's lighter ones.
-- name: LessonTrim :exec
DELETE FROM tenant."Lessons" l WHERE l."Label" = @label AND l."TextHash" IN (
    SELECT k."TextHash" FROM tenant."Lessons" k WHERE k."Label" = @label
    ORDER BY least(abs(k."Weight"), 100) DESC, k."Version" DESC OFFSET @kept::int);

-- name: LessonTrimAll :execrows
DELETE FROM tenant."Lessons" l WHERE (SELECT count(*) FROM tenant."Lessons") > @most::int AND (l."Label", l."TextHash") IN (
    SELECT k."Label", k."TextHash" FROM tenant."Lessons" k ORDER BY least(abs(k."Weight"), 100) DESC, k."Version" DESC OFFSET @kept::int);

-- name: LessonDeleteLabel :exec
DELETE FROM tenant."Lessons" WHERE "Label" = @label;

-- name: LessonClear :exec
DELETE FROM tenant."Lessons";

-- name: LessonListNewer :many
SELECT "Label", "TextHash", "Weight", "Features", "Version" FROM tenant."Lessons" WHERE "Version" > @version;

-- name: LessonListAfter :many
SELECT * FROM tenant."Lessons" WHERE ("Label", "TextHash") > (@label::text, @text_hash::bigint) ORDER BY "Label", "TextHash" LIMIT 500;
