-- name: UserInsert :one
INSERT INTO control.users (id, tenant_id, login, password_hash, roles)
VALUES (@id, @tenant_id, @login, @password_hash, @roles)
RETURNING *;

-- name: UserGet :one
SELECT * FROM control.users WHERE tenant_id = @tenant_id AND id = @id;

-- name: UserGetByLogin :one
SELECT sqlc.embed(u), sqlc.embed(t)
FROM control.users u JOIN control.tenants t ON t.id = u.tenant_id
WHERE lower(u.login) = lower(@login::text);

-- name: UserList :many
SELECT * FROM control.users WHERE tenant_id = @tenant_id ORDER BY created_at, id;

-- name: UserCount :one
SELECT count(*) FROM control.users WHERE tenant_id = @tenant_id;

-- name: UserCountAdmins :one
SELECT count(*) FROM control.users WHERE tenant_id = @tenant_id AND 'admin' = ANY(roles) AND 'read-only' <> ALL(roles);

-- name: UserSetRoles :exec
UPDATE control.users SET roles = @roles WHERE id = @id;

-- name: UserSetPassword :one
UPDATE control.users SET password_hash = @password_hash
WHERE lower(login) = lower(@login::text) AND password_hash = coalesce(sqlc.narg(replaces)::text, password_hash)
RETURNING id, tenant_id, login;

-- name: UserDelete :exec
DELETE FROM control.users WHERE id = @id;

-- name: UserRestore :execrows
INSERT INTO control.users (id, tenant_id, login, password_hash, roles, created_at)
VALUES (@id, @tenant_id, @login, @password_hash, @roles, @created_at)
ON CONFLICT DO NOTHING;
