-- +goose Up
CREATE TABLE "Alerts" (
    "Id"          text COLLATE "C" PRIMARY KEY,
    -- 'inbox' or a board's id.
    "Col"         text COLLATE "C" NOT NULL,
    "Kind"        text NOT NULL CHECK ("Kind" IN ('telegram', 'webhook')),
    "Enabled"     boolean NOT NULL,
    -- Sealed: the chat and the bot's token, or the URL and the signing secret.
    "Address"     bytea NOT NULL,
    -- A digest of the address. Alerts that share it share a pace.
    "Destination" bytea NOT NULL,
    "Schedule"    jsonb NOT NULL,
    "Language"    text NOT NULL,
    "Sent"        bigint NOT NULL DEFAULT 0,
    "Dropped"     bigint NOT NULL DEFAULT 0,
    "LastSentAt"  timestamptz,
    -- Failures in a row, and the last one's cause.
    "Failures"    integer NOT NULL DEFAULT 0,
    "LastError"   text NOT NULL DEFAULT '',
    "LastErrorEn" text NOT NULL DEFAULT '',
    "CreatedAt"   timestamptz NOT NULL DEFAULT clock_timestamp()
);

-- The outbox: cards that an alert has yet to send.
CREATE TABLE "AlertDeliveries" (
    "Id"        bigint NOT NULL GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    "AlertId"   text COLLATE "C" NOT NULL REFERENCES "Alerts" ON DELETE CASCADE,
    "CardId"    text COLLATE "C" NOT NULL,
    -- How often the receiver has refused a message with this card in it.
    "Refusals"  integer NOT NULL DEFAULT 0,
    "CreatedAt" timestamptz NOT NULL DEFAULT now()
);

CREATE INDEX "IX_AlertDeliveries_AlertId" ON "AlertDeliveries" ("AlertId", "Refusals", "Id");

-- When a destination may next be called: after a call under way, its rate limit or a back-off.
CREATE TABLE "AlertPaces" (
    "Destination" bytea PRIMARY KEY,
    "NotBefore"   timestamptz NOT NULL
);

-- +goose Down
DROP TABLE "AlertPaces", "AlertDeliveries", "Alerts";
