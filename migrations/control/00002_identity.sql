-- +goose Up
-- A row here is an active tenant: it is written last, once the schema is ready.
CREATE TABLE control.tenants (
    id             uuid PRIMARY KEY,
    name           text NOT NULL,
    email          text CONSTRAINT tenants_email_unique UNIQUE,
    account_id     text NOT NULL CONSTRAINT tenants_account_id_unique UNIQUE CHECK (account_id ~ '^[0-9]{12}$'),
    max_queues     integer NOT NULL CHECK (max_queues > 0),
    schema_version bigint NOT NULL,
    created_at     timestamptz NOT NULL DEFAULT now()
);

CREATE INDEX tenants_name ON control.tenants (name);

-- Schemas that belong to no active tenant: one being created, or one being
-- deleted. If whoever works on it dies, any node drops it after reclaim_at.
CREATE TABLE control.unowned_schemas (
    tenant_id  uuid PRIMARY KEY,
    reclaim_at timestamptz NOT NULL
);

-- The tenants that Sluice made by itself. A row outlives its tenant, so that a
-- deleted one does not come back on the next start.
CREATE TABLE control.bootstraps (
    name      text CONSTRAINT bootstraps_name_unique PRIMARY KEY,
    tenant_id uuid REFERENCES control.tenants ON DELETE SET NULL
);

CREATE TABLE control.access_keys (
    access_key    text COLLATE "C" CONSTRAINT access_keys_unique PRIMARY KEY,
    tenant_id     uuid NOT NULL REFERENCES control.tenants ON DELETE CASCADE,
    -- Encrypted, not hashed: checking a SigV4 signature takes the secret itself.
    sealed_secret bytea NOT NULL,
    roles         text[] NOT NULL,
    created_at    timestamptz NOT NULL DEFAULT clock_timestamp()
);

CREATE INDEX access_keys_tenant ON control.access_keys (tenant_id, created_at);

CREATE TABLE control.users (
    id            uuid PRIMARY KEY,
    tenant_id     uuid NOT NULL REFERENCES control.tenants ON DELETE CASCADE,
    login         text NOT NULL,
    password_hash text NOT NULL,
    roles         text[] NOT NULL,
    created_at    timestamptz NOT NULL DEFAULT clock_timestamp()
);

CREATE UNIQUE INDEX users_login_unique ON control.users (lower(login));
CREATE INDEX users_tenant ON control.users (tenant_id, created_at);

-- A session cookie counts only while its row is here.
CREATE TABLE control.sessions (
    id         uuid PRIMARY KEY,
    user_id    uuid NOT NULL REFERENCES control.users ON DELETE CASCADE,
    expires_at timestamptz NOT NULL
);

CREATE INDEX sessions_user ON control.sessions (user_id, expires_at);

-- +goose Down
DROP TABLE control.sessions, control.users, control.access_keys, control.bootstraps, control.unowned_schemas, control.tenants;
