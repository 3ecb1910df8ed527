-- +goose Up
-- These hold ids and counts alone. They are shared, so that a node writes all tenants' with one statement.
CREATE TABLE control.queue_history (
    tenant_id     uuid NOT NULL REFERENCES control.tenants ON DELETE CASCADE,
    queue_id      bigint NOT NULL,
    at            timestamptz NOT NULL, -- the start of a minute, or of an hour
    sent          bigint NOT NULL,
    received      bigint NOT NULL,
    deleted       bigint NOT NULL,
    dead_lettered bigint NOT NULL,
    -- The last look at the queue's depth, and the highest.
    sampled_at    timestamptz,
    visible       bigint NOT NULL,
    oldest_age    bigint NOT NULL,
    peak_visible  bigint NOT NULL,
    peak_age      bigint NOT NULL,
    -- The last write, so that one whose fate is unknown can be repeated.
    batch         uuid NOT NULL,
    hourly        boolean NOT NULL,
    PRIMARY KEY (tenant_id, queue_id, hourly, at)
) WITH (fillfactor = 80);

CREATE INDEX queue_history_expiry ON control.queue_history (hourly, at);

CREATE TABLE control.queue_totals (
    tenant_id     uuid NOT NULL REFERENCES control.tenants ON DELETE CASCADE,
    queue_id      bigint NOT NULL,
    sent          bigint NOT NULL DEFAULT 0,
    received      bigint NOT NULL DEFAULT 0,
    deleted       bigint NOT NULL DEFAULT 0,
    dead_lettered bigint NOT NULL DEFAULT 0,
    batch         uuid,
    has_alarms    boolean NOT NULL DEFAULT false,
    PRIMARY KEY (tenant_id, queue_id)
) WITH (fillfactor = 50);

-- The queue that a send in SQL gave a message, for its history.
ALTER TABLE control.usage_inbox ADD queue_id bigint;

-- A send in SQL to a FIFO queue waits in its tenant's "PendingSends" until its transaction commits.
-- The trigger for that is here, since on Citus one on a tenant's table would run on a worker.
ALTER TABLE control.usage_inbox ADD pending_id bigint;

-- +goose StatementBegin
CREATE FUNCTION control.commit_sends() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    EXECUTE format('SELECT %I.sqs_commit_sends($1)', 'tenant_' || replace(NEW.tenant_id::text, '-', '')) USING NEW.pending_id;
    RETURN NULL;
END $$;
-- +goose StatementEnd
REVOKE EXECUTE ON FUNCTION control.commit_sends FROM PUBLIC;

CREATE CONSTRAINT TRIGGER commit_sends AFTER INSERT ON control.usage_inbox
    DEFERRABLE INITIALLY DEFERRED FOR EACH ROW WHEN (NEW.pending_id IS NOT NULL) EXECUTE FUNCTION control.commit_sends();

-- +goose Down
DROP FUNCTION control.commit_sends CASCADE;
ALTER TABLE control.usage_inbox DROP queue_id, DROP pending_id;
DROP TABLE control.queue_totals, control.queue_history;
