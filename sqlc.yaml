version: "2"
sql:
  - engine: postgresql
    schema: migrations/control
    queries: sql/platform
    gen:
      go:
        <<: &go
          package: db
          sql_package: pgx/v5
          omit_unused_structs: true
          emit_pointers_for_null_types: true
          query_parameter_limit: 2
          overrides:
            - { db_type: uuid, go_type: github.com/google/uuid.UUID }
            - { db_type: uuid, nullable: true, go_type: { import: github.com/google/uuid, type: UUID, pointer: true } }
            - { db_type: timestamptz, go_type: time.Time }
            - { db_type: timestamptz, nullable: true, go_type: { import: time, type: Time, pointer: true } }
        out: modules/platform/internal/db
  - engine: postgresql
    schema: migrations/control
    queries: sql/accounts/identity
    gen:
      go:
        <<: *go
        out: modules/accounts/identity/internal/db
  - engine: postgresql
    schema: migrations/control
    queries: sql/accounts/audit
    gen:
      go:
        <<: *go
        out: modules/accounts/audit/internal/db
  - engine: postgresql
    schema: migrations/control
    queries: sql/accounts/billing
    gen:
      go:
        <<: *go
        out: modules/accounts/billing/internal/db
  - engine: postgresql
    schema: [migrations/control, migrations/tenant, sql/tenant_schema.sql]
    queries: sql/accounts/limits
    gen:
      go:
        <<: *go
        out: modules/accounts/limits/internal/db
  - engine: postgresql
    schema: [migrations/tenant, sql/tenant_schema.sql]
    queries: sql/leads/settings
    gen:
      go:
        <<: *go
        out: modules/leads/settings/internal/db
  - engine: postgresql
    schema: migrations/control
    queries: sql/leads/rates
    gen:
      go:
        <<: *go
        out: modules/leads/rates/internal/db
  - engine: postgresql
    schema: [migrations/tenant, sql/tenant_schema.sql]
    queries: sql/leads/alerts
    gen:
      go:
        <<: *go
        out: modules/leads/alerts/internal/db
  - engine: postgresql
    schema: [migrations/tenant, sql/tenant_schema.sql]
    queries: sql/leads/classify
    gen:
      go:
        <<: *go
        out: modules/leads/classify/internal/db
  - engine: postgresql
    schema: [migrations/tenant, sql/tenant_schema.sql]
    queries: sql/leads/kanban
    gen:
      go:
        <<: *go
        out: modules/leads/kanban/internal/db
  - engine: postgresql
    schema: [migrations/tenant, sql/tenant_schema.sql]
    queries: sql/leads/pipeline
    gen:
      go:
        <<: *go
        out: modules/leads/pipeline/internal/db
  - engine: postgresql
    schema: [migrations/tenant, sql/tenant_schema.sql]
    queries: sql/messaging/schemas
    gen:
      go:
        <<: *go
        out: modules/messaging/schemas/internal/db
  - engine: postgresql
    schema: [migrations/tenant, sql/tenant_schema.sql]
    queries: sql/leads/sources
    gen:
      go:
        <<: *go
        out: modules/leads/sources/internal/db
  - engine: postgresql
    schema: [migrations/tenant, sql/tenant_schema.sql]
    queries: sql/messaging/topic
    gen:
      go:
        <<: *go
        out: modules/messaging/topic/internal/db
  - engine: postgresql
    schema: [migrations/tenant, sql/tenant_schema.sql]
    queries: sql/messaging/push
    gen:
      go:
        <<: *go
        out: modules/messaging/push/internal/db
  - engine: postgresql
    schema: [migrations/control, migrations/tenant, sql/tenant_schema.sql]
    queries: sql/messaging/monitor
    gen:
      go:
        <<: *go
        out: modules/messaging/monitor/internal/db
  - engine: postgresql
    schema: [migrations/tenant, sql/tenant_schema.sql]
    queries: sql/messaging/queue
    gen:
      go:
        <<: *go
        out: modules/messaging/queue/internal/db
        # pgtype.UUID is kept here: pgx encodes it without a detour through text.
        overrides: &hot
          - { db_type: timestamptz, go_type: time.Time }
          - { db_type: timestamptz, nullable: true, go_type: { import: time, type: Time, pointer: true } }
  - engine: postgresql
    schema: [migrations/tenant, sql/tenant_schema.sql]
    queries: sql/platform/operation
    gen:
      go:
        <<: *go
        out: modules/platform/operation/internal/db
        overrides: *hot
