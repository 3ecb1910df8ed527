-- +goose Up
CREATE TABLE "Sources" (
    "Id"              text COLLATE "C" PRIMARY KEY,
    "Kind"            text NOT NULL CHECK ("Kind" IN ('channel', 'bot', 'feed', 'queue')),
    -- What makes it this source and no other: a handle, a bot's id, a URL or a queue's name.
    "Key"             text COLLATE "C" NOT NULL,
    "Address"         text NOT NULL,
    -- Encrypted: a bot's token, or a feed's URL with its password.
    "Secret"          bytea,
    -- "Title" is the source's own, and "Name" what the user calls it.
    "Title"           text NOT NULL DEFAULT '',
    "Name"            text NOT NULL DEFAULT '',
    "Enabled"         boolean NOT NULL DEFAULT true,
    "IntervalSeconds" integer NOT NULL,
    "Cursor"          jsonb NOT NULL DEFAULT '{}',
    -- A poll is queued while "LeasedUntil" is set, and runs once a job has put its "Lease".
    -- Meanwhile "NextPollAt" is null, unless another poll has been asked for.
    "NextPollAt"      timestamptz DEFAULT now(),
    "LeasedUntil"     timestamptz,
    "Lease"           uuid,
    "Failures"        integer NOT NULL DEFAULT 0,
    "LastSuccessAt"   timestamptz,
    "LastErrorAt"     timestamptz,
    "LastErrorCode"   text NOT NULL DEFAULT '',
    "LastError"       text NOT NULL DEFAULT '',
    "LastErrorEn"     text NOT NULL DEFAULT '',
    "PostsRead"       bigint NOT NULL DEFAULT 0,
    "CardsMade"       bigint NOT NULL DEFAULT 0,
    "CreatedAt"       timestamptz NOT NULL DEFAULT now(),
    UNIQUE ("Kind", "Key")
);

-- The latest imports of files. Their counts commit with each batch of posts.
CREATE TABLE "Imports" (
    "Id"        text COLLATE "C" PRIMARY KEY,
    "Name"      text NOT NULL,
    "Size"      bigint NOT NULL,
    "BytesRead" bigint NOT NULL DEFAULT 0,
    "Read"      bigint NOT NULL DEFAULT 0,
    "Queued"    bigint NOT NULL DEFAULT 0,
    "Old"       bigint NOT NULL DEFAULT 0,
    "CardsMade" bigint NOT NULL DEFAULT 0,
    "Ended"     boolean NOT NULL DEFAULT false,
    "Error"     text NOT NULL DEFAULT '',
    "ErrorEn"   text NOT NULL DEFAULT '',
    "StartedAt" timestamptz NOT NULL DEFAULT now(),
    "UpdatedAt" timestamptz NOT NULL DEFAULT now()
);

-- +goose Down
DROP TABLE "Imports", "Sources";
