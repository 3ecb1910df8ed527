-- name: PumpAcquire :execrows
UPDATE tenant."Pump" SET "Lease" = @lease::uuid, "LeasedUntil" = statement_timestamp() + make_interval(secs => @seconds::float8)
WHERE "LeasedUntil" < statement_timestamp();

-- Its row lock keeps the lease from being taken until the transaction ends.
-- name: PumpRenew :execrows
UPDATE tenant."Pump" SET "LeasedUntil" = statement_timestamp() + make_interval(secs => @seconds::float8) WHERE "Lease" = @lease::uuid;

-- name: PumpRelease :exec
UPDATE tenant."Pump" SET "Lease" = NULL, "LeasedUntil" = '-infinity' WHERE "Lease" = @lease::uuid;

-- name: PumpAddDecisions :exec
UPDATE tenant."Pump" SET "MlDecisions" = "MlDecisions" + sqlc.arg(ml)::bigint, "AiDecisions" = "AiDecisions" + sqlc.arg(ai)::bigint,
    "LlmDecisions" = "LlmDecisions" + sqlc.arg(llm)::bigint;

-- name: PumpDecisions :one
SELECT "MlDecisions", "AiDecisions", "LlmDecisions" FROM tenant."Pump";

-- name: PumpLock :exec
SELECT FROM tenant."Pump" FOR UPDATE;
