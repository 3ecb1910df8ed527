-- name: EntryAppend :exec
SELECT control.audit_append(@tenant_id::uuid, @method::text, @actor::text, @action::text, @target::text, @details::text,
    @operation_id::text, @trace_id::text);

-- name: ChainErase :exec
SELECT control.audit_erase(@tenant_id::uuid);

-- name: EntryListNewest :many
SELECT * FROM control.audit_log
WHERE tenant_id = @tenant_id AND seq < @before AND starts_with(action, @action_prefix::text) AND at >= @since AND at < @until
    AND strpos(lower(CASE WHEN actor = '' THEN method ELSE actor END), lower(@actor::text)) > 0 AND strpos(lower(target), lower(@target::text)) > 0
ORDER BY seq DESC OFFSET @skipped LIMIT @max_entries;

-- name: EntryCount :one
SELECT count(*) FROM control.audit_log WHERE tenant_id = @tenant_id AND starts_with(action, @action_prefix::text) AND at >= @since AND at < @until
    AND strpos(lower(CASE WHEN actor = '' THEN method ELSE actor END), lower(@actor::text)) > 0 AND strpos(lower(target), lower(@target::text)) > 0;

-- name: EntryListAfter :many
SELECT * FROM control.audit_log WHERE tenant_id = @tenant_id AND seq > @after ORDER BY seq LIMIT @max_entries;

-- Every chain that has a head or an entry, the latter by skipping through the key.
-- name: ChainList :many
WITH RECURSIVE logged AS (
    (SELECT tenant_id FROM control.audit_log ORDER BY tenant_id LIMIT 1)
    UNION ALL
    SELECT (SELECT l.tenant_id FROM control.audit_log l WHERE l.tenant_id > logged.tenant_id ORDER BY l.tenant_id LIMIT 1)
    FROM logged WHERE logged.tenant_id IS NOT NULL
)
SELECT tenant_id::uuid FROM logged WHERE tenant_id IS NOT NULL
UNION SELECT tenant_id FROM control.chain_heads
ORDER BY 1;

-- name: ChainHead :one
SELECT coalesce(h.seq, 0)::bigint AS seq, coalesce(h.hash, '')::bytea AS hash,
    (SELECT coalesce(max(l.seq), 0) FROM control.audit_log l WHERE l.tenant_id = wanted.id)::bigint AS last_logged
FROM (SELECT @tenant_id::uuid AS id) wanted LEFT JOIN control.chain_heads h ON h.tenant_id = wanted.id;

-- name: EntryRestore :batchexec
INSERT INTO control.audit_log (tenant_id, seq, at, method, actor, action, target, details, operation_id, trace_id, hash)
VALUES (@tenant_id, @seq, @at, @method, @actor, @action, @target, (@details::text)::json, @operation_id, @trace_id, @hash);

-- name: ChainSetHead :exec
INSERT INTO control.chain_heads (tenant_id, seq, hash) VALUES (@tenant_id, @seq, @hash)
ON CONFLICT (tenant_id) DO UPDATE SET seq = excluded.seq, hash = excluded.hash;
