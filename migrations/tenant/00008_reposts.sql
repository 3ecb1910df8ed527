-- +goose Up
CREATE TABLE "Fingerprints" (
    "Seq"    bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
    "LeadId" text COLLATE "C" NOT NULL UNIQUE,
    "Keys"   bigint[] NOT NULL,
    "Sketch" bytea NOT NULL
);

-- A B-tree, and not a GIN index on "Keys", because a look-up wants only the newest few under each key.
CREATE TABLE "FingerprintKeys" (
    "Key" bigint NOT NULL,
    "Seq" bigint NOT NULL,
    PRIMARY KEY ("Key", "Seq")
);

-- The other channels in which a card's post appeared.
CREATE TABLE "CardCopies" (
    "CardId"        text COLLATE "C" NOT NULL REFERENCES "Cards" ON DELETE CASCADE,
    "DialogId"      text NOT NULL,
    "ChannelName"   text NOT NULL,
    "ChannelHandle" text NOT NULL,
    "ChannelHue"    text NOT NULL,
    "Link"          text NOT NULL,
    "SeenAt"        timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY ("CardId", "DialogId", "ChannelName")
);

-- Copies of a post that is still in the queue. They go with its outcome.
CREATE TABLE "WaitingCopies" (
    "ItemId" text COLLATE "C" NOT NULL,
    "Copy"   jsonb NOT NULL
);

CREATE INDEX "IX_WaitingCopies_ItemId" ON "WaitingCopies" ("ItemId");

-- +goose Down
DROP TABLE "WaitingCopies", "CardCopies", "FingerprintKeys", "Fingerprints";
