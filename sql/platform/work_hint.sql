-- name: WorkHintAdd :batchexec
INSERT INTO control.new_hints (tenant_id, kind, due_at) VALUES (@tenant_id, @kind, now() + make_interval(secs => @delay_seconds::float8));

-- WorkHintMerge locks the hints in order, so that two nodes do not deadlock.
-- name: WorkHintMerge :exec
WITH added AS (
    DELETE FROM control.new_hints WHERE id IN (SELECT id FROM control.new_hints FOR UPDATE SKIP LOCKED) RETURNING tenant_id, kind, due_at
)
INSERT INTO control.work_hints AS h (tenant_id, kind, due_at)
SELECT tenant_id, kind, min(due_at) FROM added GROUP BY tenant_id, kind ORDER BY tenant_id, kind
ON CONFLICT (tenant_id, kind) DO UPDATE SET due_at = excluded.due_at WHERE excluded.due_at < h.due_at;

-- name: WorkHintLeaseDue :many
UPDATE control.work_hints
SET due_at = 'infinity', lease = @lease::uuid, leased_until = now() + make_interval(secs => @lease_seconds::float8)
WHERE (tenant_id, kind) IN (
    SELECT tenant_id, kind FROM control.work_hints
    WHERE coalesce(leased_until, due_at) <= now() AND kind = ANY(@kinds::text[]) AND tenant_id NOT IN (SELECT id FROM control.resting_tenants)
    ORDER BY coalesce(leased_until, due_at)
    LIMIT @max_hints::int
    FOR UPDATE SKIP LOCKED
)
RETURNING tenant_id, kind;

-- WorkHintRenew lets a resting tenant's lease run out, which leaves its hint due.
-- name: WorkHintRenew :execrows
UPDATE control.work_hints h SET leased_until = now() + make_interval(secs => @lease_seconds::float8)
WHERE h.tenant_id = @tenant_id AND h.kind = @kind AND h.lease = @lease::uuid AND NOT EXISTS (SELECT FROM control.resting_tenants r WHERE r.id = @tenant_id);

-- name: WorkHintRelease :exec
UPDATE control.work_hints
SET due_at = least(due_at, now() + make_interval(secs => sqlc.narg(wait_seconds)::float8)), lease = NULL, leased_until = NULL
WHERE tenant_id = @tenant_id AND kind = @kind AND lease = @lease::uuid;

-- name: WorkHintDeleteIdle :exec
DELETE FROM control.work_hints WHERE tenant_id = @tenant_id AND kind = @kind AND lease IS NULL AND due_at = 'infinity';
