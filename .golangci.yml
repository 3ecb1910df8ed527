version: "2"

run:
  build-tags: [goose, jssdk, clients]
  timeout: 15m

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errname
    - errorlint
    - gocritic
    - gosec
    - intrange
    - misspell
    - modernize
    - nilerr
    - nilnesserr
    - noctx
    - nolintlint
    - revive
    - testifylint
    - thelper
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign

  settings:
    # Imports point down the layers only: edges, flow, domain, base, platform. A
    # module that needs a neighbour declares an interface, and cmd/sluice plugs it in.
    depguard:
      rules:
        platform:
          files: ["**/modules/platform/**"]
          list-mode: lax
          allow: [sluice/modules/platform]
          deny:
            - { pkg: sluice/modules, desc: the platform imports no module }
        identity:
          files: ["**/modules/identity/**"]
          list-mode: lax
          allow: [sluice/modules/platform, sluice/modules/identity]
          deny:
            - { pkg: sluice/modules, desc: a base module imports only the platform }
        billing:
          files: ["**/modules/billing/**"]
          list-mode: lax
          allow: [sluice/modules/platform, sluice/modules/billing]
          deny:
            - { pkg: sluice/modules, desc: a base module imports only the platform }
        audit:
          files: ["**/modules/audit/**"]
          list-mode: lax
          allow: [sluice/modules/platform, sluice/modules/audit]
          deny:
            - { pkg: sluice/modules, desc: a base module imports only the platform }
        textparse:
          files: ["**/modules/textparse/**"]
          list-mode: lax
          allow: [sluice/modules/textparse]
          deny:
            - { pkg: sluice/modules, desc: the parser is pure and imports no module }
        queue:
          files: ["**/modules/queue/**"]
          list-mode: lax
          allow: [sluice/modules/platform, sluice/modules/identity, sluice/modules/billing, sluice/modules/schemas, sluice/modules/textparse, sluice/modules/queue]
          deny:
            - { pkg: sluice/modules, desc: a domain module imports only base modules and the platform }
        settings:
          files: ["**/modules/settings/**"]
          list-mode: lax
          allow: [sluice/modules/platform, sluice/modules/settings]
          deny:
            - { pkg: sluice/modules, desc: a base module imports only the platform }
        schemas:
          files: ["**/modules/schemas/**"]
          list-mode: lax
          allow: [sluice/modules/platform, sluice/modules/schemas]
          deny:
            - { pkg: sluice/modules, desc: a base module imports only the platform }
        rates:
          files: ["**/modules/rates/**"]
          list-mode: lax
          allow: [sluice/modules/platform, sluice/modules/rates]
          deny:
            - { pkg: sluice/modules, desc: a base module imports only the platform }
        classify:
          files: ["**/modules/classify/**"]
          list-mode: lax
          allow: [sluice/modules/platform, sluice/modules/identity, sluice/modules/textparse, sluice/modules/classify]
          deny:
            - { pkg: sluice/modules, desc: a domain module imports only base modules and the platform }
        kanban:
          files: ["**/modules/kanban/**"]
          list-mode: lax
          allow: [sluice/modules/platform, sluice/modules/identity, sluice/modules/textparse, sluice/modules/kanban]
          deny:
            - { pkg: sluice/modules, desc: a domain module imports only base modules and the platform }
        alerts:
          files: ["**/modules/alerts/**"]
          list-mode: lax
          allow: [sluice/modules/platform, sluice/modules/identity, sluice/modules/kanban, sluice/modules/alerts]
          deny:
            - { pkg: sluice/modules, desc: an edge imports only the layers below it }
        pipeline:
          files: ["**/modules/pipeline/**"]
          list-mode: lax
          allow: [sluice/modules/platform, sluice/modules/identity, sluice/modules/settings, sluice/modules/rates, sluice/modules/textparse, sluice/modules/kanban, sluice/modules/pipeline]
          deny:
            - { pkg: sluice/modules, desc: the flow imports only the layers below it }
        sources:
          files: ["**/modules/sources/**"]
          list-mode: lax
          allow: [sluice/modules/platform, sluice/modules/identity, sluice/modules/settings, sluice/modules/kanban, sluice/modules/queue, sluice/modules/pipeline, sluice/modules/sources]
          deny:
            - { pkg: sluice/modules, desc: an edge imports only the layers below it }
        sqs:
          files: ["**/modules/sqs/**"]
          list-mode: lax
          allow: [sluice/modules/platform, sluice/modules/identity, sluice/modules/billing, sluice/modules/queue, sluice/modules/sqs]
          deny:
            - { pkg: sluice/modules, desc: an edge imports only the layers below it }
        clients:
          files: ["**/modules/bench/**", "**/tools/**", "!**/tools/evaluate/**"]
          list-mode: lax
          allow: [sluice/modules/bench, sluice/modules/platform/postgres/embedded] # the latter finds PostgreSQL's programs
          deny:
            - { pkg: sluice/modules, desc: a client reaches Sluice over the network only }
        unplaced:
          files:
            - "**/modules/**"
            - "!**/modules/platform/**"
            - "!**/modules/identity/**"
            - "!**/modules/billing/**"
            - "!**/modules/audit/**"
            - "!**/modules/textparse/**"
            - "!**/modules/classify/**"
            - "!**/modules/queue/**"
            - "!**/modules/settings/**"
            - "!**/modules/rates/**"
            - "!**/modules/schemas/**"
            - "!**/modules/kanban/**"
            - "!**/modules/alerts/**"
            - "!**/modules/pipeline/**"
            - "!**/modules/sources/**"
            - "!**/modules/sqs/**"
            - "!**/modules/bench/**"
          deny:
            - { pkg: sluice/, desc: give the new module its layer in .golangci.yml }

    errcheck:
      exclude-functions:
        - (*github.com/jackc/pgx/v5.Conn).Close

    gosec:
      excludes:
        - G104 # unchecked errors are errcheck's
        - G115 # flags every integer conversion, bounded or not
        - G204 # running PostgreSQL's programs is the job
        - G304 # the operator's settings name files
        - G407 # takes the nil nonce that NewGCMWithRandomNonce demands for a fixed one

    nolintlint:
      require-explanation: true
      require-specific: true

    testifylint:
      disable: [require-error] # a table may report every row that fails

  exclusions:
    generated: strict
    presets: [std-error-handling]
    paths: [node_modules]
    rules:
      - { path: _test\.go, linters: [gosec, unparam] }
      - { path: modules/sqs/, linters: [unparam], text: '\.run - result 0' } # an interface fixes the signature

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [sluice]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
