-- OperationInsert fails its transaction if an id is taken, which is what undoes a repeated effect.
-- name: OperationInsert :batchexec
INSERT INTO tenant."Operations" ("Id", "Sealed") SELECT unnest(@ids::uuid[]), unnest(@sealed::bytea[]);

-- OperationClaim waits for a transaction that holds the same id.
-- name: OperationClaim :execrows
INSERT INTO tenant."Operations" ("Id", "Sealed") VALUES (@id, '') ON CONFLICT DO NOTHING;

-- name: OperationLease :execrows
INSERT INTO tenant."Operations" ("Id", "Sealed", "Lease", "LeasedUntil")
VALUES (@id, @sealed, @lease::uuid, now() + make_interval(secs => @seconds::float8)) ON CONFLICT DO NOTHING;

-- name: OperationRenew :execrows
UPDATE tenant."Operations" SET "LeasedUntil" = now() + make_interval(secs => @seconds::float8) WHERE "Id" = @id AND "Lease" = @lease::uuid;

-- name: OperationDeleteAbandoned :exec
DELETE FROM tenant."Operations" WHERE "Id" = @id AND "LeasedUntil" < now();

-- name: OperationDelete :exec
DELETE FROM tenant."Operations" WHERE "Id" = @id;

-- name: OperationSetAnswer :exec
UPDATE tenant."Operations" SET "Sealed" = @sealed, "Lease" = NULL, "LeasedUntil" = NULL WHERE "Id" = @id;

-- name: OperationGet :one
SELECT "Sealed" FROM tenant."Operations" WHERE "Id" = @id;

-- name: OperationReclaim :execrows
DELETE FROM tenant."Operations" d
WHERE d.ctid = ANY(ARRAY(
    SELECT o.ctid::tid FROM tenant."Operations" o WHERE o."CreatedAt" <= now() - make_interval(secs => @lifetime::float8)
    ORDER BY o."CreatedAt" LIMIT @max_rows::int FOR UPDATE SKIP LOCKED
));

-- name: OperationOldestAge :one
SELECT extract(epoch FROM now() - "CreatedAt")::float8 FROM tenant."Operations" ORDER BY "CreatedAt" LIMIT 1;
