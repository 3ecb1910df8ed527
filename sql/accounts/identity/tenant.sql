-- name: TenantInsert :one
INSERT INTO control.tenants (id, name, email, account_id, max_queues, max_bytes, max_rate, schema_version)
VALUES (@id, @name, @email, @account_id, @max_queues, @max_bytes, @max_rate, @schema_version)
RETURNING *;

-- name: TenantGet :one
SELECT * FROM control.tenants WHERE id = @id;

-- name: TenantGetByEmail :one
SELECT * FROM control.tenants WHERE email = @email::text;

-- name: TenantLock :one
SELECT * FROM control.tenants WHERE id = @id FOR NO KEY UPDATE;

-- name: TenantList :many
SELECT * FROM control.tenants ORDER BY created_at, id;

-- name: TenantListNamed :many
SELECT sqlc.embed(t), (b.name IS NOT NULL)::boolean AS bootstrapped
FROM control.tenants t LEFT JOIN control.bootstraps b ON b.tenant_id = t.id
WHERE t.name = @name
ORDER BY bootstrapped DESC, t.created_at
LIMIT 10;

-- name: TenantListOutdated :many
SELECT id FROM control.tenants WHERE schema_version < @latest ORDER BY id;

-- name: TenantSetVersion :execrows
UPDATE control.tenants SET schema_version = greatest(schema_version, @version::bigint) WHERE id = @id;

-- name: TenantSetLimits :exec
UPDATE control.tenants
SET max_queues = @max_queues, max_bytes = @max_bytes, max_rate = @max_rate, suspended_at = @suspended_at, expiry_rests_until = @expiry_rests_until
WHERE id = @id;

-- name: TenantDelete :execrows
DELETE FROM control.tenants WHERE id = @id;

-- Returns the unique constraint that a new tenant would violate, or ''.
-- name: TenantFindConflict :one
SELECT CASE
    WHEN EXISTS (SELECT FROM control.access_keys WHERE access_key = @access_key::text) THEN 'access_keys_unique'
    WHEN EXISTS (SELECT FROM control.tenants WHERE account_id = @account_id::text) THEN 'tenants_account_id_unique'
    WHEN EXISTS (SELECT FROM control.users WHERE lower(login) = lower(@login::text)) THEN 'users_login_unique'
    WHEN EXISTS (SELECT FROM control.tenants WHERE email = @email::text) THEN 'tenants_email_unique'
    ELSE ''
END::text;

-- name: TenantGetByAccount :one
SELECT * FROM control.tenants WHERE account_id = @account_id;
