-- +goose Up
-- The users' own Telegram accounts. Each dialog that one reads is a source, whose "Key" begins with the "TelegramId".
CREATE TABLE "TelegramAccounts" (
    "Id"            text COLLATE "C" PRIMARY KEY,
    -- The first three say what a sign-in is waiting for.
    "Status"        text NOT NULL CHECK ("Status" IN ('qr', 'code', 'password', 'active', 'revoked')),
    "TelegramId"    bigint UNIQUE,
    "Name"          text NOT NULL DEFAULT '',
    "Handle"        text NOT NULL DEFAULT '',
    -- Encrypted: the api_id, its hash, and the login's key. Null once that is revoked.
    "Secret"        bytea,
    -- When a sign-in is given up, or a login is next checked.
    "DueAt"         timestamptz NOT NULL,
    -- The end of Telegram's FLOOD_WAIT.
    "WaitUntil"     timestamptz NOT NULL DEFAULT 'epoch',
    "Lease"         uuid,
    "LeasedUntil"   timestamptz NOT NULL DEFAULT 'epoch',
    "CreatedAt"     timestamptz NOT NULL DEFAULT now()
);

ALTER TABLE "Sources" DROP CONSTRAINT "Sources_Kind_check", ADD CONSTRAINT "Sources_Kind_check" CHECK ("Kind" IN ('channel', 'bot', 'feed', 'queue', 'dialog'));

-- The channel that a post was forwarded from: its @handle, or else its title.
ALTER TABLE "QueueItems" ADD "ForwardedFrom" text NOT NULL DEFAULT '';
ALTER TABLE "RejectedItems" ADD "ForwardedFrom" text NOT NULL DEFAULT '';

-- Each later message that repeated a card's post, in its own chat too. "MsgId" is 0 for one without a number.
CREATE TABLE "CardReposts" (
    "CardId"   text COLLATE "C" NOT NULL REFERENCES "Cards" ON DELETE CASCADE,
    "DialogId" text NOT NULL,
    "MsgId"    bigint NOT NULL,
    "SourceId" text NOT NULL,
    "PostedAt" timestamptz NOT NULL,
    "Deleted"  boolean NOT NULL DEFAULT false,
    PRIMARY KEY ("CardId", "DialogId", "MsgId")
);

CREATE INDEX "IX_CardReposts_Message" ON "CardReposts" ("DialogId", "MsgId");

-- The suggested channels that the user does not want.
CREATE TABLE "HiddenSuggestions" (
    "Channel" text COLLATE "C" PRIMARY KEY
);

-- +goose Down
DROP TABLE "HiddenSuggestions", "CardReposts", "TelegramAccounts";
ALTER TABLE "RejectedItems" DROP "ForwardedFrom";
ALTER TABLE "QueueItems" DROP "ForwardedFrom";
DELETE FROM "Sources" WHERE "Kind" = 'dialog';
ALTER TABLE "Sources" DROP CONSTRAINT "Sources_Kind_check", ADD CONSTRAINT "Sources_Kind_check" CHECK ("Kind" IN ('channel', 'bot', 'feed', 'queue'));
