-- name: SearchRecheck :many
-- The places, from 0, of the texts that a search.Query matches, each with its rank: 0 for a match by substring alone.
WITH texts AS MATERIALIZED (
    SELECT t.place, to_tsvector('russian', replace(t.body, '/', ' ')) AS words, replace(lower(t.body), 'ё', 'е') AS folded
    FROM unnest(@texts::text[]) WITH ORDINALITY t (body, place)
), wanted AS MATERIALIZED (
    SELECT (nullif(plainto_tsquery('russian', @words::text)::text, '') || @suffix::text)::tsquery AS words
)
SELECT (t.place - 1)::integer AS place, (CASE WHEN t.words @@ w.words THEN ts_rank(t.words, w.words) ELSE 0 END)::real AS rank
FROM texts t, wanted w
WHERE (t.words @@ w.words AND t.folded LIKE ALL (@literals::text[])) OR t.folded LIKE ALL (@substrings::text[])
ORDER BY t.place;
