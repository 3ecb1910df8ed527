-- The order keeps two nodes from deadlocking.
-- name: UsageAdd :exec
INSERT INTO control.usage AS u (tenant_id, hour, action, requests, msg_count, bytes, recent_requests, recent_at)
SELECT b.tenant_id, b.hour, b.action, sum(b.requests), sum(b.msg_count), sum(b.bytes), sum(b.requests), now()
FROM (
    SELECT unnest(@tenant_ids::uuid[]) AS tenant_id, unnest(@hours::timestamptz[]) AS hour, unnest(@actions::text[]) AS action,
        unnest(@requests::bigint[]) AS requests, unnest(@msg_counts::bigint[]) AS msg_count, unnest(@bytes::bigint[]) AS bytes
) b
GROUP BY b.tenant_id, b.hour, b.action
ORDER BY b.tenant_id, b.hour, b.action
ON CONFLICT (tenant_id, hour, action) DO UPDATE
SET requests = u.requests + excluded.requests, msg_count = u.msg_count + excluded.msg_count, bytes = u.bytes + excluded.bytes,
    recent_requests = u.recent_requests * exp(greatest(extract(epoch FROM u.recent_at - excluded.recent_at)::float8 / 10, -50)) + excluded.requests,
    recent_at = excluded.recent_at;

-- name: UsageRate :one
SELECT coalesce(sum(recent_requests * exp(greatest(extract(epoch FROM recent_at - now())::float8 / 10, -50))) / 10, 0)::float8
FROM control.usage WHERE tenant_id = @tenant_id AND hour > now() - interval '2 hours';

-- name: UsageList :many
SELECT hour, action, requests, msg_count, bytes FROM control.usage
WHERE tenant_id = @tenant_id AND (hour, action) > (@after_hour::timestamptz, @after_action::text) AND hour < @before::timestamptz
ORDER BY hour, action
LIMIT @max_rows::int;

-- name: UsageTenantState :one
SELECT EXISTS (SELECT FROM control.tenants t WHERE t.id = @id) AS active, EXISTS (SELECT FROM control.erased_tenants e WHERE e.id = @id) AS erased;
