-- +goose Up
-- A call that was given an operation id. The row commits with the call's effect.
CREATE TABLE "Operations" (
    "Id"        uuid CONSTRAINT "Operations_Id" PRIMARY KEY,
    "CreatedAt" timestamptz NOT NULL DEFAULT now(),
    -- The request's digest and the answer, encrypted together.
    "Sealed"    bytea NOT NULL
) WITH (autovacuum_vacuum_scale_factor = 0.05, vacuum_truncate = false);

ALTER TABLE "Operations" ALTER "Sealed" SET STORAGE EXTERNAL;

CREATE INDEX "Operations_Created" ON "Operations" ("CreatedAt");

-- +goose Down
DROP TABLE "Operations";
