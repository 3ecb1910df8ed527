-- +goose Up
-- A published table without a key refuses DELETE.
ALTER TABLE "WaitingCopies" ADD "Id" bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY;

-- +goose Down
ALTER TABLE "WaitingCopies" DROP "Id";
