-- name: LlmGet :one
SELECT sqlc.embed(s), now()::timestamptz AS now,
    coalesce((SELECT u."Calls" FROM tenant."LlmUsage" u WHERE u."Day" = (now() AT TIME ZONE 'UTC')::date), 0)::int AS calls_today
FROM tenant."LlmSettings" s;

-- name: LlmPut :exec
INSERT INTO tenant."LlmSettings" AS s ("Url", "Model", "SealedKey", "DailyCap", "TimeoutSeconds", "MaxOutputTokens")
VALUES (@url, @model, @sealed_key, @daily_cap, @timeout_seconds, @max_output_tokens)
ON CONFLICT ("Id") DO UPDATE SET "Url" = excluded."Url", "Model" = excluded."Model", "SealedKey" = excluded."SealedKey",
    "DailyCap" = excluded."DailyCap", "TimeoutSeconds" = excluded."TimeoutSeconds", "MaxOutputTokens" = excluded."MaxOutputTokens",
    "FailedInARow" = 0, "LastError" = '', "LastErrorEn" = '', "LastErrorAt" = NULL, "WaitUntil" = excluded."WaitUntil", "WaitingSince" = NULL,
    "LastSuccessAt" = CASE WHEN s."FailedInARow" = 0
        AND (s."Url", s."Model", s."SealedKey") IS NOT DISTINCT FROM (excluded."Url", excluded."Model", excluded."SealedKey") THEN s."LastSuccessAt" END;

-- name: LlmDelete :exec
DELETE FROM tenant."LlmSettings";

-- It finds no row if another model was set during the calls.
-- name: LlmNote :exec
UPDATE tenant."LlmSettings"
SET "FailedInARow" = @failed_in_a_row, "LastError" = @ru, "LastErrorEn" = @en, "LastErrorAt" = @last_error_at,
    "LastSuccessAt" = @last_success_at, "WaitUntil" = @wait_until, "WaitingSince" = @waiting_since
WHERE "Url" = @url AND "Model" = @model;

-- No row comes back once the cap is reached.
-- name: LlmUsageReserve :one
WITH reserved AS (
    INSERT INTO tenant."LlmUsage" AS u ("Day", "Calls") VALUES ((now() AT TIME ZONE 'UTC')::date, 1)
    ON CONFLICT ("Day") DO UPDATE SET "Calls" = u."Calls" + 1 WHERE u."Calls" < @daily_cap::int
    RETURNING u."Day"
)
SELECT "Day"::text FROM reserved;

-- name: LlmUsageSettle :exec
UPDATE tenant."LlmUsage" SET "Calls" = "Calls" - @refunded::int, "Failures" = "Failures" + @failures::int,
    "InputTokens" = "InputTokens" + @input_tokens::bigint, "OutputTokens" = "OutputTokens" + @output_tokens::bigint
WHERE "Day" = (@day::text)::date;

-- name: LlmUsageList :many
SELECT "Day"::text AS day, "Calls", "Failures", "InputTokens", "OutputTokens" FROM tenant."LlmUsage" ORDER BY "Day" DESC LIMIT @max_rows::int;
