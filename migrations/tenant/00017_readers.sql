-- +goose Up
-- Whether "Fingerprint" is of the schema's canonical form. Earlier ones are of its text.
ALTER TABLE "Schemas" ADD "Canonical" boolean NOT NULL DEFAULT false;

-- The user has asked for the posts back to this time. The next poll takes that into its cursor.
ALTER TABLE "Sources" ADD "BackfillSince" timestamptz;

ALTER TABLE "Imports" ADD "Undone" boolean NOT NULL DEFAULT false;

-- The server has asked for no calls before "WaitUntil", and has answered none since "WaitingSince".
ALTER TABLE "LlmSettings" ADD "TimeoutSeconds" integer NOT NULL DEFAULT 60, ADD "MaxOutputTokens" integer NOT NULL DEFAULT 4096,
    ADD "LastSuccessAt" timestamptz, ADD "WaitUntil" timestamptz NOT NULL DEFAULT 'epoch', ADD "WaitingSince" timestamptz;

-- The part of "AiDecisions" that an LLM made, and not the local parser. It starts from the LLM's successful calls.
ALTER TABLE "Pump" ADD "LlmDecisions" bigint NOT NULL DEFAULT 0;
UPDATE "Pump" SET "LlmDecisions" = least("AiDecisions", (SELECT coalesce(sum(greatest("Calls" - "Failures", 0)), 0) FROM "LlmUsage"));

-- +goose Down
ALTER TABLE "Pump" DROP "LlmDecisions";
ALTER TABLE "LlmSettings" DROP "TimeoutSeconds", DROP "MaxOutputTokens", DROP "LastSuccessAt", DROP "WaitUntil", DROP "WaitingSince";
ALTER TABLE "Imports" DROP "Undone";
ALTER TABLE "Sources" DROP "BackfillSince";
ALTER TABLE "Schemas" DROP "Canonical";
