-- +goose Up
-- A call that spans many transactions holds its id by a lease until it has an answer.
ALTER TABLE "Operations" ADD "Lease" uuid, ADD "LeasedUntil" timestamptz;

-- +goose Down
DELETE FROM "Operations" WHERE "Lease" IS NOT NULL;
ALTER TABLE "Operations" DROP "Lease", DROP "LeasedUntil";
