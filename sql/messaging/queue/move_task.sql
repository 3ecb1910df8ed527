-- name: MoveTaskInsert :exec
INSERT INTO tenant."MoveTasks" ("Id", "SourceId", "DestinationArn", "Rate", "Status", "ToMove", "StartedBy", "LastSeq")
VALUES (@id, @source_id, sqlc.narg(destination_arn), sqlc.narg(rate), 'RUNNING', @to_move, (@started_by::text)::jsonb, nextval('tenant."Messages_Seq_seq"'));

-- name: MoveTaskTrim :exec
DELETE FROM tenant."MoveTasks"
WHERE "Id" IN (SELECT t."Id" FROM tenant."MoveTasks" t WHERE t."SourceId" = @source_id ORDER BY t."StartedAt" DESC OFFSET @keep::int);

-- name: MoveTaskList :many
SELECT * FROM tenant."MoveTasks" WHERE "SourceId" = @source_id ORDER BY "StartedAt" DESC LIMIT @max_tasks::int;

-- name: MoveTaskGetSource :one
SELECT q.* FROM tenant."MoveTasks" t JOIN tenant."Queues" q ON q."Id" = t."SourceId" WHERE t."Id" = @id;

-- name: MoveTaskCancel :one
UPDATE tenant."MoveTasks" SET "Status" = 'CANCELLED' WHERE "Id" = @id AND "Status" = 'RUNNING' RETURNING "Moved";

-- name: MoveTaskLockNext :one
SELECT sqlc.embed(t), q."Name" AS source_name, q."Region" AS source_region, extract(epoch FROM t."NextBatchAt" - now())::float8 AS wait_seconds
FROM tenant."MoveTasks" t
JOIN tenant."Queues" q ON q."Id" = t."SourceId"
WHERE t."Status" = 'RUNNING'
ORDER BY t."NextBatchAt"
LIMIT 1
FOR UPDATE OF t;

-- MoveTaskAdvance lets a task with a rate catch up on two seconds at most, since its job wakes about once a second.
-- name: MoveTaskAdvance :exec
UPDATE tenant."MoveTasks" t
SET "Moved" = t."Moved" + @moved::bigint, "Status" = @status, "FailureReason" = sqlc.narg(failure_reason),
    "NextBatchAt" = (
        SELECT coalesce(greatest(o."NextBatchAt", now() - interval '2 seconds') + make_interval(secs => sqlc.arg(moved)::bigint::float8 / o."Rate"), now())
        FROM tenant."MoveTasks" o WHERE o."Id" = @id
    )
WHERE t."Id" = @id;
