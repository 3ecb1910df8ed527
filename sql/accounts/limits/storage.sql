-- StorageMeasure sums a tenant's live messages, as of a time, and its posts. It reads their lengths, and never a large value itself.
-- name: StorageMeasure :one
SELECT ((
    SELECT coalesce(sum(octet_length(m."Body") + coalesce(octet_length(m."Attributes"), 0)), 0)
    FROM tenant."Messages" m JOIN (
        SELECT "Id" AS id, "PurgedSeq" AS purged_seq,
            sqlc.arg(at)::timestamptz - ("Attributes" ->> 'MessageRetentionPeriod')::int * interval '1 second' AS expired_at
        FROM tenant."Queues" OFFSET 0
    ) q ON q.id = m."QueueId"
    WHERE m."Seq" > q.purged_seq AND m."SentAt" > q.expired_at
)
    + (SELECT coalesce(sum(greatest(octet_length(i."Text"), octet_length(i."FullText"))), 0) FROM tenant."QueueItems" i)
    + (SELECT coalesce(sum(greatest(octet_length(r."Text"), octet_length(r."FullText"))), 0) FROM tenant."RejectedItems" r)
    + (SELECT coalesce(sum(greatest(octet_length(c."SourceMsg"), octet_length(c."FullText"))), 0) FROM tenant."Cards" c)
)::bigint;

-- name: StorageSetFull :exec
WITH cleared AS (DELETE FROM control.full_tenants f WHERE f.tenant_id = @tenant_id::uuid AND NOT @is_full::bool)
INSERT INTO control.full_tenants (tenant_id) SELECT t.id FROM control.tenants t WHERE t.id = @tenant_id::uuid AND @is_full::bool
ON CONFLICT DO NOTHING;

-- name: DiskSetFull :exec
WITH cleared AS (DELETE FROM control.full_disk WHERE NOT @is_full::bool)
INSERT INTO control.full_disk (id) SELECT true WHERE @is_full::bool ON CONFLICT DO NOTHING;
