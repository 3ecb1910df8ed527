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
    # Imports point down the wings (app; messaging and leads; accounts; platform) and down the rows of each.
    # A module that needs one beside or above it declares an interface, and app plugs it in.
    depguard:
      rules:
        messaging:
          files: ["**/modules/messaging/**"]
          list-mode: lax
          allow: [sluice/modules/platform, sluice/modules/accounts, sluice/modules/messaging]
          deny: [{ pkg: sluice/, desc: messaging and leads never import each other }]
        queue:
          files: ["**/modules/messaging/queue/**", "!$test"]
          list-mode: lax
          allow: [sluice/modules/platform, sluice/modules/accounts, sluice/modules/messaging/queue, sluice/modules/messaging/policy]
          deny: [{ pkg: sluice/, desc: imports point down the rows of a wing }]
        schemas:
          files: ["**/modules/messaging/schemas/**", "!$test"]
          list-mode: lax
          allow: [sluice/modules/platform, sluice/modules/accounts, sluice/modules/messaging/schemas]
          deny: [{ pkg: sluice/, desc: imports point down the rows of a wing }]
        aws:
          files: ["**/modules/messaging/aws/**", "!$test"]
          list-mode: lax
          allow: [sluice/modules/platform, sluice/modules/accounts, sluice/modules/messaging/aws]
          deny: [{ pkg: sluice/, desc: imports point down the rows of a wing }]
        actions:
          files: ["**/modules/messaging/{sqs,sns,sts}/**", "!$test"]
          list-mode: lax
          allow: [sluice/modules/platform, sluice/modules/accounts, sluice/modules/messaging/aws, sluice/modules/messaging/topic, sluice/modules/messaging/queue]
          deny: [{ pkg: sluice/, desc: imports point down the rows of a wing }]
        above-queue:
          files: ["**/modules/messaging/{topic,push,monitor}/**", "!$test"]
          list-mode: lax
          allow: [sluice/modules/platform, sluice/modules/accounts, sluice/modules/messaging/topic, sluice/modules/messaging/push, sluice/modules/messaging/monitor, sluice/modules/messaging/queue, sluice/modules/messaging/policy]
          deny: [{ pkg: sluice/, desc: imports point down the rows of a wing }]
        engine:
          files: ["**/modules/messaging/queue/internal/engine/**", "!$test"]
          list-mode: lax
          allow: [sluice/modules/platform, sluice/modules/messaging/queue/internal]
          deny: [{ pkg: sluice/, desc: the engine knows rows and not AWS }]
        leads:
          files: ["**/modules/leads/**"]
          list-mode: lax
          allow: [sluice/modules/platform, sluice/modules/accounts, sluice/modules/leads]
          deny: [{ pkg: sluice/, desc: messaging and leads never import each other }]
        pipeline:
          files: ["**/modules/leads/pipeline/**", "!$test"]
          list-mode: lax
          allow: [sluice/modules/platform, sluice/modules/accounts, sluice/modules/leads/pipeline, sluice/modules/leads/classify, sluice/modules/leads/kanban, sluice/modules/leads/settings, sluice/modules/leads/rates, sluice/modules/leads/textparse]
          deny: [{ pkg: sluice/, desc: imports point down the rows of a wing }]
        kanban:
          files: ["**/modules/leads/kanban/**", "!$test"]
          list-mode: lax
          allow: [sluice/modules/platform, sluice/modules/accounts, sluice/modules/leads/kanban, sluice/modules/leads/rates, sluice/modules/leads/textparse]
          deny: [{ pkg: sluice/, desc: imports point down the rows of a wing }]
        classify:
          files: ["**/modules/leads/classify/**", "!$test"]
          list-mode: lax
          allow: [sluice/modules/platform, sluice/modules/accounts, sluice/modules/leads/classify, sluice/modules/leads/textparse]
          deny: [{ pkg: sluice/, desc: imports point down the rows of a wing }]
        settings:
          files: ["**/modules/leads/settings/**", "**/modules/leads/rates/**", "!$test"]
          list-mode: lax
          allow: [sluice/modules/platform, sluice/modules/accounts, sluice/modules/leads/settings, sluice/modules/leads/rates, sluice/modules/leads/textparse]
          deny: [{ pkg: sluice/, desc: imports point down the rows of a wing }]
        pure:
          files: ["**/modules/leads/textparse/**", "**/modules/messaging/policy/**", "**/modules/messaging/topic/filter/**"]
          list-mode: lax
          allow: [sluice/modules/leads/textparse, sluice/modules/messaging/policy, sluice/modules/messaging/topic/filter]
          deny: [{ pkg: sluice/, desc: this package is pure }]
        accounts:
          files: ["**/modules/accounts/**"]
          list-mode: lax
          allow: [sluice/modules/platform, sluice/modules/accounts]
          deny: [{ pkg: sluice/, desc: accounts imports only the platform }]
        platform:
          files: ["**/modules/platform/**"]
          list-mode: lax
          allow: [sluice/modules/platform, sluice/migrations]
          deny: [{ pkg: sluice/, desc: the platform imports no wing }]
        clients:
          files: ["**/cmd/sluice/bench/**", "**/tools/**", "!**/tools/evaluate/**"]
          list-mode: lax
          allow: [sluice/modules/platform/postgres/embedded] # it finds PostgreSQL's programs
          deny: [{ pkg: sluice/modules, desc: a client reaches Sluice over the network only }]
        gotd:
          files: ["$all", "!**/modules/leads/sources/account/internal/mtproto/**", "!**/modules/leads/sources/account/telegramtest/*.go"]
          deny: [{ pkg: github.com/gotd, desc: "only mtproto speaks Telegram's protocol, behind its allow-list" }]
        unplaced:
          files: ["**/modules/**", "!**/modules/{app,messaging,leads,accounts,platform}/**"]
          deny: [{ pkg: sluice/, desc: a module belongs in a wing }]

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
      - { path: 'modules/messaging/s[qn]s/', linters: [unparam], text: '\.run - result 0' } # an interface fixes the signature

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [sluice]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
