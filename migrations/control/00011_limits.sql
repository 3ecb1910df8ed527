-- +goose Up
-- 0 is no limit.
ALTER TABLE control.tenants
    DROP CONSTRAINT tenants_max_queues_check,
    ADD max_bytes    bigint NOT NULL DEFAULT 0,
    ADD max_rate     integer NOT NULL DEFAULT 0,
    ADD suspended_at timestamptz,
    -- Cards and rejects expire by times that users see. So after a suspension their expiry rests, where a message's is moved.
    ADD expiry_rests_until timestamptz NOT NULL DEFAULT 'epoch';

CREATE INDEX tenants_suspended ON control.tenants (id) WHERE suspended_at IS NOT NULL;

-- No job runs for these: the suspended, and schemas that are being built or erased.
CREATE VIEW control.resting_tenants AS
SELECT id FROM control.tenants WHERE suspended_at IS NOT NULL UNION ALL SELECT tenant_id FROM control.unowned_schemas;

-- What the nodes have found, for sqs_send: the tenants past max_bytes, and one row while the embedded database's disk is full.
CREATE TABLE control.full_tenants (tenant_id uuid PRIMARY KEY REFERENCES control.tenants ON DELETE CASCADE);
CREATE TABLE control.full_disk (id boolean PRIMARY KEY DEFAULT true CHECK (id));

-- The requests, each fading by e in ten seconds, as of a time. A tenth of it is the current rate.
ALTER TABLE control.usage ADD recent_requests float8 NOT NULL DEFAULT 0, ADD recent_at timestamptz NOT NULL DEFAULT 'epoch';

-- With a max_rate, each send books the next 1/max_rate of a second. Its row stays until that has passed.
ALTER TABLE control.usage_inbox ADD booked_until timestamptz;
CREATE INDEX usage_inbox_booked ON control.usage_inbox (tenant_id, booked_until) WHERE booked_until IS NOT NULL;

-- Every sqs_send inserts into usage_inbox. This takes no lock, so an application's open transaction holds up nobody.
-- +goose StatementBegin
CREATE FUNCTION control.admit_sql_send() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    t       record;
    at      timestamptz := clock_timestamp();
    counter text;
    sent    bigint;
BEGIN
    SELECT max_bytes, max_rate, suspended_at, EXISTS (SELECT FROM control.full_disk) AS disk_full INTO t FROM control.tenants WHERE id = NEW.tenant_id;
    IF t.suspended_at IS NOT NULL THEN
        RAISE insufficient_privilege USING MESSAGE = 'AccessDenied: This tenant is suspended.';
    ELSIF t.disk_full THEN
        RAISE disk_full USING MESSAGE = 'ServiceUnavailable: The server''s disk is full.';
    END IF;

    IF t.max_bytes > 0 THEN
        -- No node sees what this transaction has sent so far.
        counter := 'sluice.sent_' || replace(NEW.tenant_id::text, '-', '');
        sent := coalesce(nullif(current_setting(counter, true), ''), '0');
        IF sent >= t.max_bytes OR EXISTS (SELECT FROM control.full_tenants WHERE tenant_id = NEW.tenant_id) THEN
            RAISE configuration_limit_exceeded USING MESSAGE = format('OverLimit: This tenant has reached its storage limit of %s bytes (max_bytes).', t.max_bytes);
        END IF;
        PERFORM set_config(counter, (sent + NEW.bytes)::text, true);
    END IF;

    IF t.max_rate > 0 THEN
        NEW.booked_until := make_interval(secs => 1.0 / t.max_rate) + coalesce((
            SELECT booked_until FROM control.usage_inbox WHERE tenant_id = NEW.tenant_id AND booked_until > at ORDER BY booked_until DESC LIMIT 1
        ), at);
        IF NEW.booked_until > at + interval '1 second' THEN
            RAISE configuration_limit_exceeded USING MESSAGE = format('RequestThrottled: This tenant may make %s requests a second (max_rate).', t.max_rate);
        END IF;
    END IF;
    RETURN NEW;
END
$$;
-- +goose StatementEnd

CREATE TRIGGER admit BEFORE INSERT ON control.usage_inbox FOR EACH ROW EXECUTE FUNCTION control.admit_sql_send();

-- The rows of shared tables that an import has read. They go in when their tenant does.
CREATE TABLE control.imported_rows (
    id        bigint GENERATED ALWAYS AS IDENTITY,
    tenant_id uuid NOT NULL,
    name      text NOT NULL,
    rows      jsonb NOT NULL,
    PRIMARY KEY (tenant_id, id)
);

-- +goose Down
DROP TRIGGER admit ON control.usage_inbox;
DROP FUNCTION control.admit_sql_send;
DROP VIEW control.resting_tenants;
DROP TABLE control.imported_rows, control.full_tenants, control.full_disk;
ALTER TABLE control.usage_inbox DROP booked_until;
ALTER TABLE control.usage DROP recent_requests, DROP recent_at;
UPDATE control.tenants SET max_queues = 1000000 WHERE max_queues = 0;
ALTER TABLE control.tenants DROP max_bytes, DROP max_rate, DROP suspended_at, DROP expiry_rests_until, ADD CHECK (max_queues > 0);
