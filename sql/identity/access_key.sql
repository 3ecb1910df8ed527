-- name: AccessKeyInsert :one
INSERT INTO control.access_keys (access_key, tenant_id, sealed_secret, roles)
VALUES (@access_key, @tenant_id, @sealed_secret, @roles)
RETURNING created_at;

-- name: AccessKeyGet :one
SELECT sqlc.embed(k), sqlc.embed(t)
FROM control.access_keys k JOIN control.tenants t ON t.id = k.tenant_id
WHERE k.access_key = @access_key;

-- name: AccessKeyList :many
SELECT * FROM control.access_keys WHERE tenant_id = @tenant_id ORDER BY created_at, access_key;

-- name: AccessKeyCount :one
SELECT count(*) FROM control.access_keys WHERE tenant_id = @tenant_id;

-- name: AccessKeyCountAdmins :one
SELECT count(*) FROM control.access_keys WHERE tenant_id = @tenant_id AND 'admin' = ANY(roles);

-- name: AccessKeyDelete :one
DELETE FROM control.access_keys WHERE tenant_id = @tenant_id AND access_key = @access_key RETURNING roles;
