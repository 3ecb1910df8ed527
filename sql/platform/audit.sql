-- name: AuditAppend :exec
SELECT control.audit_append(@tenant_id::uuid, @method::text, @actor::text, @action::text, @target::text, @details::text,
    @operation_id::text, @trace_id::text);

-- name: AuditErase :exec
SELECT control.audit_erase(@tenant_id::uuid);
