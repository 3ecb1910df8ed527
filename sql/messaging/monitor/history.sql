-- TotalsAdd returns the tenants' queues that have alarms. Its order keeps two nodes from deadlocking.
-- name: TotalsAdd :many
WITH added AS (
    INSERT INTO control.queue_totals AS t (tenant_id, queue_id, sent, received, deleted, dead_lettered, batch)
    SELECT g.tenant_id, g.queue_id, g.sent, g.received, g.deleted, g.dead_lettered, @batch::uuid
    FROM (
        SELECT unnest(@tenant_ids::uuid[]) AS tenant_id, unnest(@queue_ids::bigint[]) AS queue_id, unnest(@sent::bigint[]) AS sent,
            unnest(@received::bigint[]) AS received, unnest(@deleted::bigint[]) AS deleted, unnest(@dead_lettered::bigint[]) AS dead_lettered
    ) g JOIN control.tenants known ON known.id = g.tenant_id
    ORDER BY g.tenant_id, g.queue_id
    ON CONFLICT (tenant_id, queue_id) DO UPDATE
    SET sent = t.sent + excluded.sent, received = t.received + excluded.received, deleted = t.deleted + excluded.deleted,
        dead_lettered = t.dead_lettered + excluded.dead_lettered, batch = excluded.batch
    WHERE t.batch IS DISTINCT FROM excluded.batch
    RETURNING t.tenant_id, t.has_alarms
)
SELECT DISTINCT tenant_id FROM added WHERE has_alarms;

-- HistoryAdd adds to this minute and this hour. A negative depth says that the queue was not looked at.
-- name: HistoryAdd :exec
INSERT INTO control.queue_history AS h (tenant_id, queue_id, hourly, at, sent, received, deleted, dead_lettered, sampled_at, visible, oldest_age, peak_visible, peak_age, batch)
SELECT g.tenant_id, g.queue_id, span.hourly, date_trunc(span.unit, now(), 'UTC'), g.sent, g.received, g.deleted, g.dead_lettered,
    CASE WHEN g.visible >= 0 THEN now() END, g.visible, g.oldest_age, g.visible, g.oldest_age, @batch::uuid
FROM (
    SELECT unnest(@tenant_ids::uuid[]) AS tenant_id, unnest(@queue_ids::bigint[]) AS queue_id, unnest(@sent::bigint[]) AS sent,
        unnest(@received::bigint[]) AS received, unnest(@deleted::bigint[]) AS deleted, unnest(@dead_lettered::bigint[]) AS dead_lettered,
        unnest(@visible::bigint[]) AS visible, unnest(@oldest_ages::bigint[]) AS oldest_age
) g JOIN control.queue_totals t ON (t.tenant_id, t.queue_id) = (g.tenant_id, g.queue_id)
CROSS JOIN (VALUES (false, 'minute'), (true, 'hour')) span (hourly, unit)
ON CONFLICT (tenant_id, queue_id, hourly, at) DO UPDATE
SET sent = h.sent + excluded.sent, received = h.received + excluded.received, deleted = h.deleted + excluded.deleted,
    dead_lettered = h.dead_lettered + excluded.dead_lettered, sampled_at = coalesce(excluded.sampled_at, h.sampled_at),
    visible = CASE WHEN excluded.sampled_at IS NULL THEN h.visible ELSE excluded.visible END,
    oldest_age = CASE WHEN excluded.sampled_at IS NULL THEN h.oldest_age ELSE excluded.oldest_age END,
    peak_visible = greatest(h.peak_visible, excluded.peak_visible), peak_age = greatest(h.peak_age, excluded.peak_age), batch = excluded.batch
WHERE h.batch <> excluded.batch;

-- name: HistoryNow :one
SELECT now()::timestamptz;

-- name: HistoryList :many
SELECT * FROM control.queue_history WHERE tenant_id = @tenant_id AND queue_id = @queue_id AND hourly = @hourly AND at >= @since ORDER BY at;

-- name: HistoryLastSampleBefore :one
SELECT * FROM control.queue_history WHERE tenant_id = @tenant_id AND queue_id = @queue_id AND sampled_at < @before::timestamptz
ORDER BY sampled_at DESC LIMIT 1;

-- name: HistoryListRecentSends :many
SELECT t.queue_id, (extract(epoch FROM date_trunc('minute', now()) - h.at) / 60)::int AS minutes_ago, h.sent
FROM control.queue_totals t JOIN control.queue_history h ON (h.tenant_id, h.queue_id) = (t.tenant_id, t.queue_id)
WHERE t.tenant_id = @tenant_id AND NOT h.hourly AND h.at > now() - make_interval(mins => @minutes::int) AND h.at <= now() AND h.sent > 0;

-- HistoryExpire keeps a little more than is shown, since the first point starts from the sample before it.
-- name: HistoryExpire :execrows
DELETE FROM control.queue_history d WHERE d.ctid = ANY(ARRAY(
    SELECT o.ctid::tid FROM control.queue_history o
    WHERE (NOT o.hourly AND o.at < now() - interval '26 hours') OR (o.hourly AND o.at < now() - interval '15 days')
    LIMIT @max_rows::int FOR UPDATE SKIP LOCKED
));

-- name: TotalsList :many
SELECT * FROM control.queue_totals WHERE tenant_id = @tenant_id;

-- name: TotalsSetHasAlarms :exec
INSERT INTO control.queue_totals (tenant_id, queue_id, has_alarms) VALUES (@tenant_id, @queue_id, @has_alarms)
ON CONFLICT (tenant_id, queue_id) DO UPDATE SET has_alarms = excluded.has_alarms;

-- TotalsDelete leaves the queue's history to expire: no other queue ever has its id.
-- name: TotalsDelete :exec
DELETE FROM control.queue_totals WHERE tenant_id = @tenant_id AND queue_id = @queue_id;
