-- An empty col stands for every column. The other parameters are those of search.Query.
-- A CASE tries the cheap tests first: the signature, which is in the row, then strpos, then LIKE.

-- name: CardCount :one
SELECT count(*) FROM tenant."Cards" WHERE @col::text = '' OR "Col" = @col::text;

-- name: CardListByDate :many
SELECT "Id" FROM tenant."Cards" WHERE @col::text = '' OR "Col" = @col::text
ORDER BY "ReceivedAt" DESC, "Seq" DESC OFFSET @skip::int LIMIT @max_rows::int;

-- name: CardListByPay :many
SELECT "Id" FROM tenant."Cards" WHERE @col::text = '' OR "Col" = @col::text
ORDER BY "Pay" DESC, "ReceivedAt" DESC, "Seq" DESC OFFSET @skip::int LIMIT @max_rows::int;

-- The terms are tested by the caller. Unless everything is set, only the ids are looked at.
-- name: CardListFiltered :many
SELECT "Id", "Pay", "ReceivedAt", "Seq", (CASE WHEN @with_terms::boolean THEN "Terms" END)::bytea AS terms FROM tenant."Cards"
WHERE (@col::text = '' OR "Col" = @col::text) AND (@everything::boolean OR "Id" = ANY(@ids::text[])) AND "Pay" >= @min_pay::float8
    AND (NOT @unseen::boolean OR NOT "Seen") AND (@assignee::text = '' OR lower("Assignee") = lower(@assignee::text))
    AND (NOT @due::boolean OR "RemindAt" IS NOT NULL AND "Reminded" AND "Col" <> 'trash');

-- name: CardListMatching :one
WITH hits AS MATERIALIZED (
    SELECT c."Id", c."Pay", c."ReceivedAt", c."Seq" FROM tenant."Cards" c
    WHERE c."SearchTsv" @@ (nullif(plainto_tsquery('russian', @words::text)::text, '') || @suffix::text)::tsquery
        AND (@col::text = '' OR c."Col" = @col::text)
        AND (cardinality(@literals::text[]) = 0 OR CASE WHEN get_bit(c."Signature", @probe::int) = 0 OR c."Signature" & @literal_bits::varbit <> @literal_bits::varbit THEN false
            WHEN strpos(c."SearchText", @longest_literal::text) > 0 THEN cardinality(@literals::text[]) = 1 OR c."SearchText" LIKE ALL (@literals::text[]) END)
    UNION
    SELECT n."Id", n."Pay", n."ReceivedAt", n."Seq"
    FROM (SELECT * FROM tenant."Cards" ORDER BY "ReceivedAt" DESC, "Seq" DESC LIMIT @substring_rows::int) n
    WHERE (@col::text = '' OR n."Col" = @col::text) AND CASE WHEN n."Signature" & @substring_bits::varbit <> @substring_bits::varbit THEN false
        WHEN strpos(n."SearchText", @longest::text) > 0 THEN n."SearchText" LIKE ALL (@substrings::text[]) END
)
SELECT (SELECT count(*) FROM hits) AS total, ARRAY(
    SELECT "Id" FROM hits ORDER BY CASE WHEN @by_pay::boolean THEN "Pay" END DESC, "ReceivedAt" DESC, "Seq" DESC
    OFFSET @skip::int LIMIT @max_rows::int)::text[] AS ids;

-- The hits among the newest cards. For a common word, that is quicker than gathering every hit from the index.
-- name: CardHitsAmongNewest :many
SELECT n."Id" FROM (SELECT * FROM tenant."Cards" ORDER BY "ReceivedAt" DESC, "Seq" DESC LIMIT @checked_rows::int) n
WHERE n."Col" <> 'taken' AND CASE WHEN n."Signature" & @literal_bits::varbit <> @literal_bits::varbit THEN false
    WHEN (n."SearchTsv" @@ (SELECT (nullif(plainto_tsquery('russian', @words::text)::text, '') || @suffix::text)::tsquery)) IS NOT TRUE THEN false
    WHEN cardinality(@literals::text[]) = 0 THEN true
    WHEN strpos(n."SearchText", @longest_literal::text) > 0 THEN cardinality(@literals::text[]) = 1 OR n."SearchText" LIKE ALL (@literals::text[]) END
LIMIT @max_rows::int;

-- The hits are gathered from the index and narrowed down before any large column is read.
-- The query is never NULL, since Citus would then replace the table with an empty one that has no ctid.
-- name: CardHits :many
WITH hits AS MATERIALIZED (
    SELECT c.ctid::tid AS tid, c."Id", c."ReceivedAt", c."Seq" FROM tenant."Cards" c
    WHERE c."SearchTsv" @@ coalesce(nullif(plainto_tsquery('russian', @words::text)::text, '') || @suffix::text, '')::tsquery AND c."Col" <> 'taken'
        AND (cardinality(@literals::text[]) = 0 OR (get_bit(c."Signature", @probe::int) = 1 AND c."Signature" & @literal_bits::varbit = @literal_bits::varbit) IS NOT FALSE)
)
SELECT h."Id" FROM (SELECT * FROM hits ORDER BY "ReceivedAt" DESC, "Seq" DESC LIMIT @checked_rows::int) h
WHERE cardinality(@literals::text[]) = 0 OR (
    SELECT CASE WHEN strpos(l."SearchText", @longest_literal::text) > 0
            THEN cardinality(@literals::text[]) = 1 OR l."SearchText" LIKE ALL (@literals::text[]) END
    FROM tenant."Cards" l WHERE l.ctid = h.tid)
LIMIT @max_rows::int;

-- name: CardRank :many
SELECT r."Id" FROM tenant."Cards" r WHERE r."Id" = ANY(@ids::text[])
ORDER BY ts_rank(r."SearchTsv", (SELECT (nullif(plainto_tsquery('russian', @words::text)::text, '') || @suffix::text)::tsquery)) DESC,
    r."ReceivedAt" DESC, r."Seq" DESC
LIMIT @max_rows::int;

-- name: CardSearchSubstring :many
SELECT n."Id" FROM (SELECT * FROM tenant."Cards" ORDER BY "ReceivedAt" DESC, "Seq" DESC LIMIT @substring_rows::int) n
WHERE n."Col" <> 'taken' AND CASE WHEN n."Signature" & @substring_bits::varbit <> @substring_bits::varbit THEN false
        WHEN strpos(n."SearchText", @longest::text) > 0 THEN n."SearchText" LIKE ALL (@substrings::text[]) END
ORDER BY n."ReceivedAt" DESC, n."Seq" DESC LIMIT @max_rows::int;

-- The date of the oldest card that a substring is looked for in.
-- name: CardSubstringHorizon :one
SELECT coalesce(min(n."ReceivedAt"), now())::timestamptz
FROM (SELECT "ReceivedAt" FROM tenant."Cards" ORDER BY "ReceivedAt" DESC LIMIT @substring_rows::int) n;

-- name: CardListBefore :many
SELECT "Id" FROM tenant."Cards"
WHERE ("ReceivedAt", "Seq") < (@before_time::timestamptz, @before_seq::bigint) AND "Seq" <= @last_seq::bigint
    AND (@col::text = '' OR "Col" = @col::text)
    AND (@everything::boolean
        OR CASE WHEN "Signature" & @literal_bits::varbit <> @literal_bits::varbit THEN false
            WHEN "SearchTsv" @@ (SELECT (nullif(plainto_tsquery('russian', @words::text)::text, '') || @suffix::text)::tsquery) THEN "SearchText" LIKE ALL (@literals::text[]) END
        OR ("ReceivedAt" >= @horizon::timestamptz AND "SearchText" LIKE ALL (@substrings::text[])))
ORDER BY "ReceivedAt" DESC, "Seq" DESC LIMIT @max_rows::int;

-- name: CardIndexEnsure :exec
CREATE INDEX IF NOT EXISTS "IX_Cards_SearchTsv" ON tenant."Cards" USING gin ("SearchTsv");

-- name: CardAnalyze :exec
ANALYZE tenant."Cards";
