-- name: PaceClaim :execrows
INSERT INTO tenant."AlertPaces" AS p ("Destination", "NotBefore") VALUES (@destination, now() + make_interval(secs => @seconds::float8))
ON CONFLICT ("Destination") DO UPDATE SET "NotBefore" = excluded."NotBefore" WHERE excluded."NotBefore" - p."NotBefore" >= make_interval(secs => @seconds::float8);

-- name: PaceSet :exec
UPDATE tenant."AlertPaces" SET "NotBefore" = now() + make_interval(secs => @seconds::float8) WHERE "Destination" = @destination;

-- A call under way keeps its claim, which is never longer than this.
-- name: PaceEndBackoff :exec
DELETE FROM tenant."AlertPaces" WHERE "Destination" = @destination AND "NotBefore" > now() + make_interval(secs => @claim_seconds::float8);

-- name: PacePurge :exec
DELETE FROM tenant."AlertPaces" p WHERE NOT EXISTS (SELECT FROM tenant."Alerts" a WHERE a."Destination" = p."Destination");
