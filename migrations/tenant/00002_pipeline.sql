-- +goose Up
-- Only the settings that the user has changed.
CREATE TABLE "Settings" (
    "Key"   text COLLATE "C" PRIMARY KEY,
    "Value" jsonb NOT NULL
);

CREATE TABLE "Boards" (
    "Id"        text COLLATE "C" PRIMARY KEY,
    "Name"      text NOT NULL,
    "Color"     text NOT NULL,
    "Position"  integer NOT NULL,
    "Suggested" boolean NOT NULL,
    "AutoFile"  boolean NOT NULL,
    "Rules"     jsonb NOT NULL,
    "CreatedAt" timestamptz NOT NULL DEFAULT now()
);

-- The low toast_tuple_target moves the long texts out of the row, so that counting
-- or sorting many cards reads few pages. A slash becomes a space for the search, or
-- PostgreSQL would take "Python/Django" for one file name.
CREATE TABLE "Cards" (
    "Id"             text COLLATE "C" PRIMARY KEY,
    -- The order of arrival, which event streams follow.
    "Seq"            bigint NOT NULL GENERATED ALWAYS AS IDENTITY,
    "Col"            text COLLATE "C" NOT NULL DEFAULT 'inbox',
    "PrevCol"        text COLLATE "C" NOT NULL DEFAULT 'inbox',
    -- What the user's moves say of the card: spam, ham, a board's id, or nothing.
    "Label"          text NOT NULL DEFAULT '',
    "PrevLabel"      text NOT NULL DEFAULT '',
    "ReceivedAt"     timestamptz NOT NULL DEFAULT now(),
    "CreatedAt"      timestamptz NOT NULL DEFAULT now(),
    "MovedAt"        timestamptz NOT NULL DEFAULT now(),
    -- When the user asked for this card despite its age. The inbox keeps it from then.
    "KeptAt"         timestamptz,
    -- Roubles a month, only to sort by. 0 without a budget.
    "Pay"            float8 NOT NULL DEFAULT 0,
    "Title"          text NOT NULL,
    "Summary"        text NOT NULL DEFAULT '',
    "SourceMsg"      text NOT NULL DEFAULT '',
    "Contact"        text NOT NULL DEFAULT '',
    "SourceDialogId" text NOT NULL DEFAULT '',
    "SourceMsgId"    bigint,
    "SourceId"       text NOT NULL DEFAULT '',
    -- The card's other fields, under their JSON names.
    "Details"        jsonb NOT NULL DEFAULT '{}',
    "Comments"       jsonb NOT NULL DEFAULT '[]',
    "SearchTsv"      tsvector GENERATED ALWAYS AS (
        to_tsvector('russian', replace("Title" || E'\n' || "Summary" || E'\n' || "SourceMsg" || E'\n' || "Contact", '/', ' '))) STORED,
    "SearchText"     text COLLATE "C" GENERATED ALWAYS AS (
        replace(lower("Title" || E'\n' || "Summary" || E'\n' || "SourceMsg" || E'\n' || "Contact"), 'ё', 'е')) STORED
) WITH (toast_tuple_target = 1024);

CREATE INDEX "IX_Cards_Seq" ON "Cards" ("Seq");
CREATE INDEX "IX_Cards_ReceivedAt" ON "Cards" ("ReceivedAt", "Seq");
CREATE INDEX "IX_Cards_Col_ReceivedAt" ON "Cards" ("Col", "ReceivedAt", "Seq");
CREATE INDEX "IX_Cards_SearchTsv" ON "Cards" USING gin ("SearchTsv");

CREATE TABLE "QueueItems" (
    "Id"            text COLLATE "C" PRIMARY KEY,
    "DialogId"      text NOT NULL,
    "ChannelName"   text NOT NULL DEFAULT '',
    "ChannelHandle" text NOT NULL DEFAULT '',
    "ChannelHue"    text NOT NULL DEFAULT '#666',
    "Text"          varchar(6000) NOT NULL,
    "MsgId"         bigint,
    "MsgAt"         timestamptz NOT NULL DEFAULT now(),
    "Status"        text NOT NULL DEFAULT 'new' CHECK ("Status" IN ('new', 'filtered')),
    "Force"         boolean NOT NULL DEFAULT false,
    "KeepOld"       boolean NOT NULL DEFAULT false,
    "SourceId"      text NOT NULL DEFAULT '',
    "Author"        text NOT NULL DEFAULT '',
    "Link"          text NOT NULL DEFAULT '',
    "Lineage"       text NOT NULL DEFAULT '',
    -- The running clock keeps the posts of one batch in order.
    "CreatedAt"     timestamptz NOT NULL DEFAULT clock_timestamp(),
    "UpdatedAt"     timestamptz NOT NULL DEFAULT now()
);

CREATE INDEX "IX_QueueItems_Status_CreatedAt" ON "QueueItems" ("Status", "CreatedAt");
CREATE UNIQUE INDEX "IX_QueueItems_DialogId_MsgId" ON "QueueItems" ("DialogId", "MsgId");

CREATE TABLE "RejectedItems" (
    "Id"            text COLLATE "C" PRIMARY KEY,
    "DialogId"      text NOT NULL DEFAULT '',
    "MsgId"         bigint,
    "ChannelName"   text NOT NULL DEFAULT '',
    "ChannelHandle" text NOT NULL DEFAULT '',
    "ChannelHue"    text NOT NULL DEFAULT '#666',
    "Text"          varchar(6000) NOT NULL,
    "Stage"         text NOT NULL,
    "Reason"        varchar(500) NOT NULL DEFAULT '',
    "ReasonEn"      varchar(500) NOT NULL DEFAULT '',
    "Kw"            varchar(200) NOT NULL DEFAULT '',
    -- Who refused the post; "SourceId" is where it came from.
    "Source"        text NOT NULL,
    "SourceId"      text NOT NULL DEFAULT '',
    "Author"        text NOT NULL DEFAULT '',
    "Link"          text NOT NULL DEFAULT '',
    "Lineage"       text NOT NULL DEFAULT '',
    "MsgAt"         timestamptz NOT NULL DEFAULT now(),
    "RejectedAt"    timestamptz NOT NULL DEFAULT clock_timestamp(),
    "Returned"      boolean NOT NULL DEFAULT false,
    "ReturnedAt"    timestamptz,
    "ReturnReason"  varchar(500) NOT NULL DEFAULT '',
    "SearchTsv"     tsvector GENERATED ALWAYS AS (to_tsvector('russian', replace("Text", '/', ' '))) STORED,
    "SearchText"    text COLLATE "C" GENERATED ALWAYS AS (
        replace(lower("Text" || E'\n' || "Reason" || E'\n' || "ReasonEn" || E'\n' || "Kw" || E'\n' || "ChannelName"), 'ё', 'е')) STORED
) WITH (toast_tuple_target = 1024);

CREATE INDEX "IX_RejectedItems_RejectedAt" ON "RejectedItems" ("RejectedAt");
CREATE INDEX "IX_RejectedItems_SearchTsv" ON "RejectedItems" USING gin ("SearchTsv");

-- "ItemId" is the queue item that claimed the text, and "LeadId" the card that it became.
CREATE TABLE "DedupEntries" (
    "Hash"      text COLLATE "C" PRIMARY KEY,
    "LeadId"    text COLLATE "C",
    "ItemId"    text COLLATE "C" NOT NULL DEFAULT '',
    "CreatedAt" timestamptz NOT NULL DEFAULT now()
);

CREATE INDEX "IX_DedupEntries_LeadId" ON "DedupEntries" ("LeadId");

-- One row: the lease of whoever pumps the tenant, and the running totals.
CREATE TABLE "Pump" (
    "Id"          boolean PRIMARY KEY DEFAULT true CHECK ("Id"),
    "Lease"       uuid,
    "LeasedUntil" timestamptz NOT NULL DEFAULT '-infinity',
    "MlDecisions" bigint NOT NULL DEFAULT 0,
    "AiDecisions" bigint NOT NULL DEFAULT 0
);

INSERT INTO "Pump" DEFAULT VALUES;

-- The funnel. "Outcome" is 'card' or a reject's stage.
CREATE TABLE "OutcomeCounts" (
    "Hour"    timestamptz NOT NULL,
    "Outcome" text NOT NULL,
    "Count"   bigint NOT NULL,
    PRIMARY KEY ("Hour", "Outcome")
);

-- lz4 is several times quicker than the default compression, but not every build has it.
-- +goose StatementBegin
DO $$
BEGIN
    ALTER TABLE "Cards" ALTER "Summary" SET COMPRESSION lz4, ALTER "SourceMsg" SET COMPRESSION lz4, ALTER "Details" SET COMPRESSION lz4,
        ALTER "SearchTsv" SET COMPRESSION lz4, ALTER "SearchText" SET COMPRESSION lz4;
    ALTER TABLE "RejectedItems" ALTER "Text" SET COMPRESSION lz4, ALTER "SearchTsv" SET COMPRESSION lz4, ALTER "SearchText" SET COMPRESSION lz4;
    ALTER TABLE "QueueItems" ALTER "Text" SET COMPRESSION lz4;
EXCEPTION WHEN feature_not_supported THEN
    NULL;
END
$$;
-- +goose StatementEnd

-- +goose Down
DROP TABLE "OutcomeCounts", "Pump", "DedupEntries", "RejectedItems", "QueueItems", "Cards", "Boards", "Settings";
