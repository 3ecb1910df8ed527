-- +goose Up
-- A row never changes and its id is never used again, so nodes cache it for good.
CREATE TABLE "Schemas" (
    "Id"           integer NOT NULL GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    "Type"         text NOT NULL CHECK ("Type" IN ('AVRO', 'JSON')),
    "Text"         text NOT NULL,
    -- The references as they were given, and in the same order the schemas that they meant.
    "References"   jsonb NOT NULL,
    "ReferenceIds" integer[] NOT NULL,
    "HasPii"       boolean NOT NULL,
    "Fingerprint"  bytea NOT NULL UNIQUE
);

CREATE TABLE "SchemaVersions" (
    "Subject"   text COLLATE "C" NOT NULL,
    "Version"   integer NOT NULL,
    "SchemaId"  integer NOT NULL REFERENCES "Schemas",
    "Deleted"   boolean NOT NULL DEFAULT false,
    "CreatedAt" timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY ("Subject", "Version")
);

CREATE INDEX "IX_SchemaVersions_SchemaId" ON "SchemaVersions" ("SchemaId");

-- Compatibility modes. The subject '' holds the registry's own.
CREATE TABLE "SchemaModes" (
    "Subject" text COLLATE "C" PRIMARY KEY,
    "Mode"    text NOT NULL
);

-- +goose Down
DROP TABLE "SchemaModes", "SchemaVersions", "Schemas";
