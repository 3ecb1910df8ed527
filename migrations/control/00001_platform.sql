-- +goose Up
CREATE SCHEMA IF NOT EXISTS control;

-- Data is encrypted with these keys and they with the master key, so that a
-- new master key rewrites only this table.
CREATE TABLE control.data_keys (
    id         smallint PRIMARY KEY,
    wrapped    bytea NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);

-- A row says that a tenant has background work of some kind. While a job holds
-- the lease, due_at collects the hints that arrive in the meantime.
CREATE TABLE control.work_hints (
    tenant_id    uuid NOT NULL,
    kind         text NOT NULL,
    due_at       timestamptz NOT NULL,
    lease        uuid,
    leased_until timestamptz,
    PRIMARY KEY (tenant_id, kind)
);

CREATE INDEX work_hints_next ON control.work_hints ((coalesce(leased_until, due_at)));

-- +goose Down
DROP TABLE control.work_hints;
DROP TABLE control.data_keys;
