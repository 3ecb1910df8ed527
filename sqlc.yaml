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
    queries: sql/identity
    gen:
      go:
        <<: *go
        out: modules/identity/internal/db
  - engine: postgresql
    schema: migrations/control
    queries: sql/audit
    gen:
      go:
        <<: *go
        out: modules/audit/internal/db
  - engine: postgresql
    schema: migrations/control
    queries: sql/billing
    gen:
      go:
        <<: *go
        out: modules/billing/internal/db
  - engine: postgresql
    schema: [migrations/tenant, sql/tenant_schema.sql]
    queries: sql/settings
    gen:
      go:
        <<: *go
        out: modules/settings/internal/db
  - engine: postgresql
    schema: migrations/control
    queries: sql/rates
    gen:
      go:
        <<: *go
        out: modules/rates/internal/db
  - engine: postgresql
    schema: [migrations/tenant, sql/tenant_schema.sql]
    queries: sql/alerts
    gen:
      go:
        <<: *go
        out: modules/alerts/internal/db
  - engine: postgresql
    schema: [migrations/tenant, sql/tenant_schema.sql]
    queries: sql/classify
    gen:
      go:
        <<: *go
        out: modules/classify/internal/db
  - engine: postgresql
    schema: [migrations/tenant, sql/tenant_schema.sql]
    queries: sql/kanban
    gen:
      go:
        <<: *go
        out: modules/kanban/internal/db
  - engine: postgresql
    schema: [migrations/tenant, sql/tenant_schema.sql]
    queries: sql/pipeline
    gen:
      go:
        <<: *go
        out: modules/pipeline/internal/db
  - engine: postgresql
    schema: [migrations/tenant, sql/tenant_schema.sql]
    queries: sql/schemas
    gen:
      go:
        <<: *go
        out: modules/schemas/internal/db
  - engine: postgresql
    schema: [migrations/tenant, sql/tenant_schema.sql]
    queries: sql/sources
    gen:
      go:
        <<: *go
        out: modules/sources/internal/db
  - engine: postgresql
    schema: [migrations/tenant, sql/tenant_schema.sql]
    queries: sql/queue
    gen:
      go:
        <<: *go
        out: modules/queue/internal/db
        # pgtype.UUID is kept here: pgx encodes it without a detour through text.
        overrides: &hot
          - { db_type: timestamptz, go_type: time.Time }
          - { db_type: timestamptz, nullable: true, go_type: { import: time, type: Time, pointer: true } }
  - engine: postgresql
    schema: [migrations/tenant, sql/tenant_schema.sql]
    queries: sql/operation
    gen:
      go:
        <<: *go
        out: modules/platform/operation/internal/db
        overrides: *hot
