-- +goose Up
CREATE TABLE "Queues" (
    "Id"                bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    "Name"              text COLLATE "C" NOT NULL UNIQUE,
    "Arn"               text NOT NULL,
    -- The attributes that callers set, by their SQS names, defaults included.
    "Attributes"        jsonb NOT NULL,
    "Tags"              jsonb NOT NULL,
    -- The queue that the redrive policy names. It need not exist.
    "DeadLetterName"    text COLLATE "C",
    -- Set once a standard queue is sent a message with a group.
    "Grouped"           boolean NOT NULL DEFAULT false,
    -- Messages up to this "Seq" are purged, and only wait to be reclaimed.
    "PurgedSeq"         bigint NOT NULL DEFAULT 0,
    "ReclaimedSeq"      bigint NOT NULL DEFAULT 0,
    "PurgedAt"          timestamptz,
    "CreatedAt"         timestamptz NOT NULL DEFAULT now(),
    "ModifiedAt"        timestamptz NOT NULL DEFAULT now()
);

-- A deleted queue keeps its name for a minute, and its row until its messages are reclaimed.
CREATE TABLE "DeletedQueues" (
    "Id"        bigint PRIMARY KEY,
    "Name"      text COLLATE "C" NOT NULL,
    "DeletedAt" timestamptz NOT NULL DEFAULT now()
);

CREATE INDEX "DeletedQueues_Name" ON "DeletedQueues" ("Name");

-- There is no foreign key to "Queues": it would lock the queue's row on every send.
CREATE TABLE "Messages" (
    "Seq"              bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    "QueueId"          bigint NOT NULL,
    "VisibleAt"        timestamptz NOT NULL,
    "SentAt"           timestamptz NOT NULL,
    "FirstReceivedAt"  timestamptz,
    "ReceivedAt"       timestamptz,
    "MessageId"        uuid NOT NULL,
    "ReceiveCount"     integer NOT NULL DEFAULT 0,
    "Encrypted"        boolean NOT NULL,
    "GroupId"          text COLLATE "C", -- in a "Grouped" queue, no group is the empty one
    "DedupId"          text COLLATE "C", -- set exactly in FIFO queues
    "DeadLetterSource" text,
    "TraceHeader"      text,
    "Lineage"          text, -- a JSON object of the ids that the sender gave, by the names of their headers
    "Body"             bytea NOT NULL,
    "Attributes"       bytea
) WITH (
    autovacuum_vacuum_scale_factor = 0.02,
    autovacuum_vacuum_threshold = 5000,
    autovacuum_vacuum_cost_delay = 0,
    vacuum_truncate = false
);

-- Ciphertext does not compress, so trying would only cost time.
ALTER TABLE "Messages" ALTER "Body" SET STORAGE EXTERNAL, ALTER "Attributes" SET STORAGE EXTERNAL;

-- A message without a group pays for this index and the key alone.
CREATE INDEX "Messages_Visible" ON "Messages" ("QueueId", "VisibleAt");
CREATE INDEX "Messages_Fifo" ON "Messages" ("QueueId", "GroupId", "Seq") WHERE "DedupId" IS NOT NULL;
CREATE INDEX "Messages_Fair" ON "Messages" ("QueueId", "GroupId", "VisibleAt")
    WHERE "GroupId" IS NOT NULL AND "DedupId" IS NULL;

-- One row for each non-empty FIFO group. Whoever changes a group's messages holds this row's lock.
CREATE TABLE "MessageGroups" (
    "QueueId"     bigint NOT NULL,
    "GroupId"     text COLLATE "C" NOT NULL,
    -- When the group's head may next be taken.
    "AvailableAt" timestamptz NOT NULL,
    -- No live message of the group lies below it, so scans skip the dead ones.
    "HeadSeq"     bigint NOT NULL DEFAULT 0,
    PRIMARY KEY ("QueueId", "GroupId")
) WITH (
    autovacuum_vacuum_scale_factor = 0.02,
    autovacuum_vacuum_threshold = 1000,
    autovacuum_vacuum_cost_delay = 0,
    vacuum_truncate = false
);

-- The predicate is always true. It keeps the planner from using this index for a lookup by key.
CREATE INDEX "MessageGroups_Available" ON "MessageGroups" ("QueueId", "AvailableAt") WHERE "AvailableAt" IS NOT NULL;

CREATE TABLE "Deduplications" (
    "QueueId"   bigint NOT NULL,
    "Seq"       bigint NOT NULL,
    "ExpiresAt" timestamptz NOT NULL,
    "MessageId" uuid NOT NULL,
    -- The deduplication id, after the group id and a space when the scope is the group.
    "Key"       text COLLATE "C" NOT NULL,
    PRIMARY KEY ("QueueId", "Key")
) WITH (autovacuum_vacuum_scale_factor = 0.05, vacuum_truncate = false);

CREATE INDEX "Deduplications_Expiry" ON "Deduplications" ("ExpiresAt");

CREATE TABLE "ReceiveAttempts" (
    "QueueId"       bigint NOT NULL,
    "AttemptId"     text COLLATE "C" NOT NULL,
    "ExpiresAt"     timestamptz NOT NULL,
    "Seqs"          bigint[] NOT NULL,
    "GroupIds"      text[] NOT NULL,
    -- The messages' "VisibleAt" after the receive; any later change to one shows as a difference.
    "VisibleAt"     timestamptz NOT NULL,
    PRIMARY KEY ("QueueId", "AttemptId")
) WITH (autovacuum_vacuum_scale_factor = 0.05, vacuum_truncate = false);

CREATE INDEX "ReceiveAttempts_Expiry" ON "ReceiveAttempts" ("ExpiresAt");

CREATE TABLE "MoveTasks" (
    "Id"             uuid PRIMARY KEY,
    "SourceId"       bigint NOT NULL REFERENCES "Queues" ON DELETE CASCADE,
    "DestinationArn" text,
    "Rate"           integer,
    "Status"         text NOT NULL CHECK ("Status" IN ('RUNNING', 'COMPLETED', 'CANCELLED', 'FAILED')),
    "Moved"          bigint NOT NULL DEFAULT 0,
    "ToMove"         bigint NOT NULL,
    -- Messages that die again after the start lie above it, so a task always ends.
    "LastSeq"        bigint NOT NULL,
    "NextBatchAt"    timestamptz NOT NULL DEFAULT now(),
    "FailureReason"  text,
    "StartedAt"      timestamptz NOT NULL DEFAULT clock_timestamp()
);

CREATE INDEX "MoveTasks_Source" ON "MoveTasks" ("SourceId", "StartedAt");
CREATE UNIQUE INDEX "MoveTasks_Running" ON "MoveTasks" ("SourceId") WHERE "Status" = 'RUNNING';

-- +goose Down
DROP TABLE "MoveTasks", "ReceiveAttempts", "Deduplications", "MessageGroups", "Messages", "DeletedQueues", "Queues";
