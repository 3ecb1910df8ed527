-- name: RegistryLock :exec
-- Writers take turns, so that each version is checked against the one before it. Readers do not wait.
LOCK TABLE tenant."SchemaModes" IN EXCLUSIVE MODE;

-- name: SchemaGet :one
SELECT * FROM tenant."Schemas" WHERE "Id" = $1;

-- name: SchemaFind :many
SELECT "Id" FROM tenant."Schemas" WHERE "Fingerprint" = $1;

-- name: SchemaListByText :many
SELECT s."Id" FROM tenant."SchemaVersions" v JOIN tenant."Schemas" s ON s."Id" = v."SchemaId"
WHERE v."Subject" = $1 AND NOT v."Deleted" AND s."Type" = 'AVRO' AND NOT s."Canonical" ORDER BY v."Version" DESC;

-- name: SchemaCount :one
SELECT count(*) FROM tenant."SchemaVersions";

-- name: SchemaInsert :one
INSERT INTO tenant."Schemas" ("Type", "Text", "References", "ReferenceIds", "HasPii", "Fingerprint", "Canonical")
VALUES (sqlc.arg(type), sqlc.arg(text), sqlc.arg(refs)::text::jsonb, sqlc.arg(reference_ids)::integer[], sqlc.arg(has_pii), sqlc.arg(fingerprint), true)
RETURNING "Id";

-- name: SchemaListReferrers :many
SELECT DISTINCT s."Id" FROM tenant."Schemas" s
JOIN tenant."SchemaVersions" v ON v."SchemaId" = s."Id" AND NOT v."Deleted"
WHERE s."References" @> jsonb_build_array(jsonb_build_object('subject', sqlc.arg(subject)::text, 'version', sqlc.arg(version)::integer))
ORDER BY s."Id";

-- name: SchemaDeleteUnused :execrows
DELETE FROM tenant."Schemas" s
WHERE NOT EXISTS (SELECT FROM tenant."SchemaVersions" v WHERE v."SchemaId" = s."Id")
  AND s."Id" NOT IN (SELECT unnest(r."ReferenceIds") FROM tenant."Schemas" r);

-- SchemaLinkAll finds every schema's references by their subjects and versions.
-- name: SchemaLinkAll :many
UPDATE tenant."Schemas" s SET "ReferenceIds" = ARRAY(
    SELECT v."SchemaId" FROM generate_series(0, jsonb_array_length(s."References") - 1) place
    JOIN tenant."SchemaVersions" v ON v."Subject" = s."References" -> place ->> 'subject' AND v."Version" = (s."References" -> place ->> 'version')::int
    ORDER BY place
)
RETURNING s."Id";

-- name: SchemaSetDerived :exec
UPDATE tenant."Schemas" SET "HasPii" = sqlc.arg(has_pii), "Fingerprint" = sqlc.arg(fingerprint) WHERE "Id" = sqlc.arg(id);
