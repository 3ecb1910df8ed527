-- DepthCount counts live messages, but no more than max_messages visible and as many hidden ones.
-- name: DepthCount :batchmany
SELECT (count(*) FILTER (WHERE visible))::bigint AS visible,
    (count(*) FILTER (WHERE NOT visible AND received))::bigint AS in_flight,
    (count(*) FILTER (WHERE NOT visible AND NOT received))::bigint AS delayed,
    greatest(extract(epoch FROM statement_timestamp() - min(sent_at)), 0)::float8 AS oldest_age
FROM (
    VALUES (true, '-infinity'::timestamptz, statement_timestamp()), (false, statement_timestamp(), 'infinity'::timestamptz)
) span (visible, after, until), LATERAL (
    SELECT m."ReceiveCount" > 0 AS received, m."SentAt" AS sent_at
    FROM tenant."Messages" m
    WHERE m."QueueId" = @queue_id::bigint AND m."VisibleAt" > span.after AND m."VisibleAt" <= span.until
        AND m."Seq" > @purged_seq::bigint AND m."SentAt" > statement_timestamp() - sqlc.arg(retention)::int * interval '1 second'
    ORDER BY m."VisibleAt"
    LIMIT @max_messages::int
) counted;

-- DepthEstimate reads one page from each of sample_pages equal parts of the table, and scales up.
-- A row names the table, since on Citus the one with its name is empty.
-- name: DepthEstimate :batchmany
WITH size AS (
    SELECT pg_relation_size(f.tableoid)::float8 / current_setting('block_size')::int / @sample_pages::int AS stride
    FROM tenant."Messages" f ORDER BY f."Seq" DESC LIMIT 1
)
SELECT (count(*) FILTER (WHERE visible) * (SELECT stride FROM size))::bigint AS visible,
    (count(*) FILTER (WHERE NOT visible AND received) * (SELECT stride FROM size))::bigint AS in_flight,
    (count(*) FILTER (WHERE NOT visible AND NOT received) * (SELECT stride FROM size))::bigint AS delayed
FROM (
    SELECT floor((part + random()) * (SELECT stride FROM size))::bigint AS page
    FROM generate_series(0, sqlc.arg(sample_pages)::int - 1) part
) sample, LATERAL (
    SELECT m."VisibleAt" <= statement_timestamp() AS visible, m."ReceiveCount" > 0 AS received
    FROM tenant."Messages" m
    WHERE m.ctid >= format('(%s,0)', sample.page)::tid AND m.ctid < format('(%s,0)', sample.page + 1)::tid
        AND (m."QueueId" = @queue_id::bigint AND m."Seq" > @purged_seq::bigint) IS TRUE
        AND m."SentAt" > statement_timestamp() - sqlc.arg(retention)::int * interval '1 second'
    OFFSET 0
) sampled;
