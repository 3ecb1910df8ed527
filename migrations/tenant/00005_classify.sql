-- +goose Up
-- What the model was taught. A text is kept only as hashes: of itself, and of its words.
CREATE TABLE "Lessons" (
    "Label"    text COLLATE "C" NOT NULL,
    "TextHash" bigint NOT NULL,
    -- In hundredths, so that sums come out the same in any order.
    "Weight"   integer NOT NULL,
    "Features" bytea NOT NULL,
    "Version"  bigint NOT NULL,
    "TaughtAt" timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY ("Label", "TextHash")
);

ALTER TABLE "Lessons" ALTER "Features" SET STORAGE EXTERNAL;
CREATE INDEX "IX_Lessons_Version" ON "Lessons" ("Version");

-- One row. A node catches up by reading the lessons of later versions, and starts over when "Epoch" changes.
CREATE TABLE "Model" (
    "Id"      boolean PRIMARY KEY DEFAULT true CHECK ("Id"),
    "Version" bigint NOT NULL DEFAULT 0,
    "Epoch"   bigint NOT NULL DEFAULT 0
);

INSERT INTO "Model" DEFAULT VALUES;

-- At most one row.
CREATE TABLE "LlmSettings" (
    "Id"           boolean PRIMARY KEY DEFAULT true CHECK ("Id"),
    "Url"          text NOT NULL,
    "Model"        text NOT NULL,
    "SealedKey"    bytea,
    "DailyCap"     integer NOT NULL,
    "FailedInARow" integer NOT NULL DEFAULT 0,
    "LastError"    text NOT NULL DEFAULT '',
    "LastErrorEn"  text NOT NULL DEFAULT '',
    "LastErrorAt"  timestamptz
);

CREATE TABLE "LlmUsage" (
    "Day"          date PRIMARY KEY,
    "Calls"        integer NOT NULL DEFAULT 0,
    "Failures"     integer NOT NULL DEFAULT 0,
    "InputTokens"  bigint NOT NULL DEFAULT 0,
    "OutputTokens" bigint NOT NULL DEFAULT 0
);

-- +goose Down
DROP TABLE "LlmUsage", "LlmSettings", "Model", "Lessons";
