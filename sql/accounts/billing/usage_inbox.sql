-- name: UsageInboxTake :many
WITH taken AS (
    DELETE FROM control.usage_inbox d
    WHERE d.id = ANY(ARRAY(SELECT o.id FROM control.usage_inbox o WHERE (o.booked_until > now()) IS NOT TRUE ORDER BY o.id LIMIT @max_rows::int FOR UPDATE SKIP LOCKED))
    RETURNING d.tenant_id, d.queue_id, d.used_at, d.bytes
)
SELECT tenant_id, date_trunc('hour', used_at, 'UTC')::timestamptz AS hour, queue_id, count(*) AS sends, sum(bytes)::bigint AS bytes
FROM taken GROUP BY 1, 2, 3;
