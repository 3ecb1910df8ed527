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

-- +goose Down
ALTER TABLE control.usage_inbox DROP queue_id;
DROP TABLE control.queue_totals, control.queue_history;
