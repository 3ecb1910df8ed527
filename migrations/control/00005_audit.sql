-- +goose Up
-- Each tenant's entries form a hash chain. The nil id names the operator's
-- chain, which outlives tenants and so holds nothing of them but their ids.
CREATE TABLE control.audit_log (
    tenant_id    uuid NOT NULL,
    seq          bigint NOT NULL,
    at           timestamptz NOT NULL,
    method       text NOT NULL,
    actor        text NOT NULL,
    action       text NOT NULL,
    target       text NOT NULL,
    details      json NOT NULL, -- not jsonb, which would respell what was hashed
    operation_id text NOT NULL,
    trace_id     text NOT NULL,
    hash         bytea NOT NULL,
    PRIMARY KEY (tenant_id, seq)
);

-- A chain's last link. Appends queue on its row, and it shows a tail that was cut off.
CREATE TABLE control.chain_heads (
    tenant_id uuid PRIMARY KEY,
    seq       bigint NOT NULL,
    hash      bytea NOT NULL
);

-- +goose StatementBegin
CREATE FUNCTION control.audit_append(
    tenant uuid, method text, actor text, action text, target text, details text, operation_id text, trace_id text
) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    head  control.chain_heads;
    at    timestamptz;
    field text;
BEGIN
    INSERT INTO control.chain_heads AS h VALUES (tenant, 1, '')
    ON CONFLICT (tenant_id) DO UPDATE SET seq = h.seq + 1
    RETURNING * INTO head;
    at := clock_timestamp();

    FOREACH field IN ARRAY ARRAY[tenant::text, head.seq::text, (extract(epoch FROM at) * 1000000)::bigint::text,
        method, actor, action, target, details, operation_id, trace_id]
    LOOP
        head.hash := head.hash || convert_to(octet_length(field) || ':' || field, 'UTF8');
    END LOOP;
    head.hash := sha256(head.hash);

    INSERT INTO control.audit_log
    VALUES (tenant, head.seq, at, method, actor, action, target, details::json, operation_id, trace_id, head.hash);
    UPDATE control.chain_heads SET hash = head.hash WHERE tenant_id = tenant;
END
$$;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE FUNCTION control.audit_refuse() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    -- Erasing a tenant takes its chain along, after its schema has gone.
    IF TG_OP = 'DELETE' AND OLD.tenant_id <> '00000000-0000-0000-0000-000000000000'
        AND OLD.tenant_id::text = current_setting('sluice.erasing', true)
        AND to_regnamespace('tenant_' || replace(OLD.tenant_id::text, '-', '')) IS NULL
    THEN
        RETURN OLD;
    END IF;
    RAISE insufficient_privilege USING MESSAGE = 'the audit log is append-only';
END
$$;
-- +goose StatementEnd

CREATE TRIGGER append_only BEFORE UPDATE OR DELETE ON control.audit_log
FOR EACH ROW EXECUTE FUNCTION control.audit_refuse();
CREATE TRIGGER never_truncated BEFORE TRUNCATE ON control.audit_log
FOR EACH STATEMENT EXECUTE FUNCTION control.audit_refuse();

-- +goose StatementBegin
CREATE FUNCTION control.audit_erase(tenant uuid) RETURNS void LANGUAGE sql AS $$
    SELECT set_config('sluice.erasing', tenant::text, true);
    DELETE FROM control.audit_log WHERE tenant_id = tenant;
    DELETE FROM control.chain_heads WHERE tenant_id = tenant;
$$;
-- +goose StatementEnd

REVOKE EXECUTE ON FUNCTION control.audit_append, control.audit_erase FROM PUBLIC;

-- +goose Down
DROP TABLE control.audit_log, control.chain_heads;
DROP FUNCTION control.audit_append, control.audit_erase, control.audit_refuse;
