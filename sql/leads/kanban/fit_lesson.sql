-- name: FitLessonList :many
SELECT * FROM tenant."FitLessons" ORDER BY "CardId";

-- name: FitLessonLearn :exec
INSERT INTO tenant."FitLessons" ("CardId", "Taken", "Terms", "MovedAt")
SELECT c."Id", c."Col" = 'taken', c."Terms", c."MovedAt" FROM tenant."Cards" c
WHERE c."Id" = ANY(@ids::text[]) AND c."Col" IN ('taken', 'trash') AND c."Terms" IS NOT NULL
ON CONFLICT ("CardId") DO UPDATE SET "Taken" = excluded."Taken", "Terms" = excluded."Terms", "MovedAt" = excluded."MovedAt";

-- A taken card that goes on to the archive was a good one all the same.
-- name: FitLessonUnlearn :exec
DELETE FROM tenant."FitLessons" l USING tenant."Cards" c
WHERE l."CardId" = ANY(@ids::text[]) AND c."Id" = l."CardId" AND c."Col" NOT IN ('taken', 'trash')
    AND NOT (l."Taken" AND c."Col" = 'archive' AND c."PrevCol" = 'taken');

-- name: FitLessonTrim :exec
DELETE FROM tenant."FitLessons" WHERE "CardId" = ANY(ARRAY(
    SELECT l."CardId" FROM tenant."FitLessons" l WHERE l."CardId" = ANY(ARRAY(
        SELECT aged."CardId" FROM (
            SELECT a."CardId", row_number() OVER (PARTITION BY a."Taken" ORDER BY a."MovedAt" DESC, a."CardId" DESC) AS age FROM tenant."FitLessons" a) aged
        WHERE aged.age > @kept::int))
    FOR UPDATE SKIP LOCKED));
