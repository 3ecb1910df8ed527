-- Read by sqlc only. Migrations use bare names; this puts their tables in the
-- placeholder schema that queries name and a tenant scope rewrites.
CREATE SCHEMA tenant;
ALTER TABLE "Queues" SET SCHEMA tenant;
ALTER TABLE "DeletedQueues" SET SCHEMA tenant;
ALTER TABLE "Messages" SET SCHEMA tenant;
ALTER TABLE "MessageGroups" SET SCHEMA tenant;
ALTER TABLE "Deduplications" SET SCHEMA tenant;
ALTER TABLE "ReceiveAttempts" SET SCHEMA tenant;
ALTER TABLE "MoveTasks" SET SCHEMA tenant;
ALTER TABLE "Operations" SET SCHEMA tenant;
ALTER TABLE "Settings" SET SCHEMA tenant;
ALTER TABLE "Boards" SET SCHEMA tenant;
ALTER TABLE "Cards" SET SCHEMA tenant;
ALTER TABLE "QueueItems" SET SCHEMA tenant;
ALTER TABLE "RejectedItems" SET SCHEMA tenant;
ALTER TABLE "DedupEntries" SET SCHEMA tenant;
ALTER TABLE "Pump" SET SCHEMA tenant;
ALTER TABLE "OutcomeCounts" SET SCHEMA tenant;
ALTER TABLE "Sources" SET SCHEMA tenant;
ALTER TABLE "Imports" SET SCHEMA tenant;
ALTER TABLE "Alerts" SET SCHEMA tenant;
ALTER TABLE "AlertDeliveries" SET SCHEMA tenant;
ALTER TABLE "AlertPaces" SET SCHEMA tenant;
ALTER TABLE "Lessons" SET SCHEMA tenant;
ALTER TABLE "Model" SET SCHEMA tenant;
ALTER TABLE "LlmSettings" SET SCHEMA tenant;
ALTER TABLE "LlmUsage" SET SCHEMA tenant;
