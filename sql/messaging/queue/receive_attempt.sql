-- AttemptRecord reads through a CTE, since Citus 13 garbles an INSERT that has a clock and selects straight from a table.
-- name: AttemptRecord :batchexec
WITH first AS MATERIALIZED (SELECT m."VisibleAt" AS visible_at FROM tenant."Messages" m WHERE m."Seq" = (@seqs::bigint[])[1])
INSERT INTO tenant."ReceiveAttempts" ("QueueId", "AttemptId", "ExpiresAt", "Seqs", "GroupIds", "VisibleAt")
SELECT @queue_id::bigint, @attempt_id::text, statement_timestamp() + interval '5 minutes', @seqs::bigint[], @group_ids::text[], visible_at FROM first
ON CONFLICT ("QueueId", "AttemptId") DO UPDATE
SET "ExpiresAt" = excluded."ExpiresAt", "Seqs" = excluded."Seqs", "GroupIds" = excluded."GroupIds", "VisibleAt" = excluded."VisibleAt";

-- name: AttemptLock :batchmany
SELECT "Seqs", "GroupIds", "VisibleAt"
FROM tenant."ReceiveAttempts"
WHERE "QueueId" = @queue_id::bigint AND "AttemptId" = @attempt_id::text AND ("ExpiresAt" > statement_timestamp()) IS TRUE
FOR UPDATE;

-- AttemptReplay restarts the timeout of an attempt's messages, if all of them are as the attempt left them.
-- name: AttemptReplay :batchmany
WITH unchanged AS MATERIALIZED (
    SELECT o.ctid::tid AS tid
    FROM tenant."Messages" o
    WHERE o."Seq" = ANY(@seqs::bigint[])
        AND (o."VisibleAt" = @visible_at::timestamptz AND o."Seq" > (SELECT "PurgedSeq" FROM tenant."Queues" WHERE "Id" = @queue_id::bigint)) IS TRUE
        AND o."SentAt" > statement_timestamp() - sqlc.arg(retention)::int * interval '1 second'
), intact AS (
    SELECT count(*) = cardinality(@seqs::bigint[]) AS yes, statement_timestamp() + sqlc.arg(timeout)::int * interval '1 second' AS until FROM unchanged
), attempt AS (
    UPDATE tenant."ReceiveAttempts" a SET "VisibleAt" = (SELECT until FROM intact)
    WHERE a."QueueId" = @queue_id::bigint AND a."AttemptId" = @attempt_id::text AND (SELECT yes FROM intact)
)
UPDATE tenant."Messages" m SET "VisibleAt" = (SELECT until FROM intact), "ReceivedAt" = statement_timestamp()
WHERE m.ctid = ANY(ARRAY(SELECT tid FROM unchanged)) AND (SELECT yes FROM intact)
RETURNING m.*;

-- name: AttemptReclaim :batchmany
WITH deleted AS (
    DELETE FROM tenant."ReceiveAttempts" a
    WHERE a.ctid = ANY(ARRAY(
        SELECT o.ctid::tid FROM tenant."ReceiveAttempts" o WHERE o."ExpiresAt" BETWEEN sqlc.arg(low_water)::timestamptz AND statement_timestamp()
        ORDER BY o."ExpiresAt" LIMIT @max_rows::int FOR UPDATE SKIP LOCKED
    ))
    RETURNING a."ExpiresAt" AS due_at
)
SELECT count(*)::int AS deleted, coalesce(max(due_at), statement_timestamp())::timestamptz AS reached,
    EXISTS (SELECT FROM tenant."ReceiveAttempts" WHERE "ExpiresAt" > statement_timestamp()) AS pending
FROM deleted;
