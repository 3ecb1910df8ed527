-- +goose Up
CREATE TABLE control.usage (
    tenant_id uuid NOT NULL REFERENCES control.tenants ON DELETE CASCADE,
    hour      timestamptz NOT NULL,
    action    text COLLATE "C" NOT NULL,
    requests  bigint NOT NULL,
    msg_count bigint NOT NULL,
    bytes     bigint NOT NULL,
    PRIMARY KEY (tenant_id, hour, action)
) WITH (fillfactor = 80); -- the current hour's rows are rewritten every few seconds

-- The last batch that each process committed. It commits with the batch, so a
-- writer that never heard the answer can tell whether to add the batch again.
CREATE TABLE control.usage_writers (
    id         uuid PRIMARY KEY,
    last_batch bigint NOT NULL,
    written_at timestamptz NOT NULL DEFAULT now()
);

-- One row for each call of sqs_send, until a node adds it to usage. Only inserting
-- means that an application's transaction locks nothing that another needs.
CREATE TABLE control.usage_inbox (
    id        bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    tenant_id uuid NOT NULL,
    used_at   timestamptz NOT NULL DEFAULT clock_timestamp(),
    bytes     integer NOT NULL
) WITH (vacuum_truncate = false);

-- +goose Down
DROP TABLE control.usage_inbox, control.usage_writers, control.usage;
