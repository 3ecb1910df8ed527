-- +goose Up
-- "Terms" are what fit and the filters read: hashes of the card's words and facts. NULL until a job has read the card.
-- "Moves" are the last few, for undoing, and "MoveId" is the id of the latest. "Reminded" says that "RemindAt" has been announced.
-- The cards that are here already count as seen.
ALTER TABLE "Cards" ADD "Seen" boolean NOT NULL DEFAULT true, ADD "Assignee" text, ADD "RemindAt" timestamptz,
    ADD "Reminded" boolean NOT NULL DEFAULT false, ADD "MoveId" text COLLATE "C", ADD "Moves" jsonb NOT NULL DEFAULT '[]', ADD "Terms" bytea;
ALTER TABLE "Cards" ALTER "Seen" SET DEFAULT false, ALTER "Terms" SET STORAGE MAIN, ALTER "Terms" SET STATISTICS 0, ALTER "Moves" SET STATISTICS 0;

CREATE INDEX "IX_Cards_Unseen" ON "Cards" ("Col") WHERE NOT "Seen";
CREATE INDEX "IX_Cards_RemindAt" ON "Cards" ("RemindAt") WHERE "RemindAt" IS NOT NULL;
CREATE INDEX "IX_Cards_MoveId" ON "Cards" ("MoveId") WHERE "MoveId" IS NOT NULL;
DROP INDEX "IX_Cards_Unread";
CREATE INDEX "IX_Cards_Unread" ON "Cards" ("Seq") WHERE "Signature" IS NULL OR "Terms" IS NULL;

-- The cards that were last taken or trashed. They outlive their cards, so that emptying the trash unlearns nothing.
CREATE TABLE "FitLessons" (
    "CardId"  text COLLATE "C" PRIMARY KEY,
    "Taken"   boolean NOT NULL,
    "Terms"   bytea NOT NULL,
    "MovedAt" timestamptz NOT NULL
);

-- The latest changes of cards and boards, in the order of their commits, for event streams. Row 0 is the writers' lock.
CREATE TABLE "BoardChanges" (
    "Seq"     bigint PRIMARY KEY,
    "Event"   text NOT NULL,
    "CardIds" text[] NOT NULL
);

-- Rejects whose deletion can be undone for a few minutes.
CREATE TABLE "DeletedRejects" (
    "Id"        text COLLATE "C" PRIMARY KEY,
    "Row"       jsonb NOT NULL,
    "DeletedAt" timestamptz NOT NULL DEFAULT now()
);

ALTER TABLE "AlertDeliveries" ADD "Reminder" boolean NOT NULL DEFAULT false;

-- +goose StatementBegin
DO $$
BEGIN
    IF EXISTS (SELECT FROM "Cards") THEN
        INSERT INTO control.new_hints (tenant_id, kind, due_at) VALUES (right(current_schema(), 32)::uuid, 'pipeline_backfill', now());
    END IF;
END
$$;
-- +goose StatementEnd

-- +goose Down
ALTER TABLE "AlertDeliveries" DROP "Reminder";
DROP TABLE "DeletedRejects", "BoardChanges", "FitLessons";
ALTER TABLE "Cards" DROP "Seen", DROP "Assignee", DROP "RemindAt", DROP "Reminded", DROP "MoveId", DROP "Moves", DROP "Terms";
CREATE INDEX "IX_Cards_Unread" ON "Cards" ("Seq") WHERE "Signature" IS NULL;
