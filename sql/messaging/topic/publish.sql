-- PublishLockGroups makes a group's publishes take turns, so that their numbers are in the order of their commits.
-- name: PublishLockGroups :batchexec
SELECT pg_advisory_xact_lock(hashtextextended(unnest(@groups::text[]), 0));

-- PublishForget deletes those of the keys that have expired, and a few other expired ones, so that no job is needed.
-- name: PublishForget :batchexec
DELETE FROM tenant."TopicDeduplications" d
WHERE d.ctid = ANY(ARRAY(
    SELECT own.ctid::tid FROM tenant."TopicDeduplications" own
    WHERE own."TopicId" = @topic_id::bigint AND own."Key" = ANY(@keys::text[]) AND (own."ExpiresAt" <= statement_timestamp()) IS TRUE
) || ARRAY(
    SELECT old.ctid::tid FROM tenant."TopicDeduplications" old WHERE old."ExpiresAt" <= statement_timestamp()
    ORDER BY old."ExpiresAt" LIMIT 32 FOR UPDATE SKIP LOCKED
));

-- PublishRemember returns the first message with the key, which may be this one.
-- name: PublishRemember :batchmany
INSERT INTO tenant."TopicDeduplications" AS d ("TopicId", "Key", "MessageId", "ExpiresAt")
VALUES (@topic_id, @key, @message_id, statement_timestamp() + interval '5 minutes')
ON CONFLICT ("TopicId", "Key") DO UPDATE SET "MessageId" = d."MessageId"
RETURNING d."MessageId", d."Seq";
