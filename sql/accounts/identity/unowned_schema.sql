-- name: UnownedSchemaInsert :exec
INSERT INTO control.unowned_schemas (tenant_id, reclaim_at)
VALUES (@tenant_id, now() + make_interval(secs => @lease_seconds::float8))
ON CONFLICT DO NOTHING;

-- name: UnownedSchemaDelete :execrows
DELETE FROM control.unowned_schemas WHERE tenant_id = @tenant_id;

-- name: UnownedSchemaListDue :many
SELECT tenant_id FROM control.unowned_schemas WHERE reclaim_at <= now() ORDER BY reclaim_at LIMIT 100;

-- name: UnownedSchemaSetLease :execrows
UPDATE control.unowned_schemas SET reclaim_at = now() + make_interval(secs => @lease_seconds::float8) WHERE tenant_id = @tenant_id;

-- name: ImportedRowsDelete :exec
DELETE FROM control.imported_rows WHERE tenant_id = @tenant_id;
