# TOOLS keeps sqlc, goose and golangci-lint, built once at the versions in tools/go.mod.
# Every clone shares the default, which is named for those versions and Go's.
pinned = $(shell awk '$$1 == "$(1)" { print $$2; exit }' tools/go.mod)
TOOLS_KEY := $(shell go env GOVERSION GOHOSTARCH | awk '{ printf "%s_", $$1 }')sqlc-$(call pinned,github.com/sqlc-dev/sqlc)_goose-$(call pinned,github.com/pressly/goose/v3)_lint-$(call pinned,github.com/golangci/golangci-lint/v2)
TOOLS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/sluice/tools/$(TOOLS_KEY)
# ARGS goes to "sluice serve" in "make run".
ARGS ?=
# PACKAGES and TESTFLAGS narrow "make test-go": make test-go PACKAGES=./modules/messaging/queue TESTFLAGS='-run FIFO -v'
PACKAGES ?= ./...
TESTFLAGS ?=
FUZZTIME ?= 10s

# Sluice ships without cgo. Tests, tools and the linter do likewise, so that all share
# one set of compiled packages; only the race detector needs another.
export CGO_ENABLED := 0

# Tests mostly wait for PostgreSQL, so more run at once than there are cores. Vetting is the linter's.
GO_TEST := go test -vet=off -parallel 4 -timeout 20m

GOOSE_TAGS := no_clickhouse no_libsql no_mssql no_mysql no_sqlite3 no_vertica no_ydb no_azuresql

.DEFAULT_GOAL := help
.PHONY: help build install dist measure verify-alerts run check test test-go test-faults test-pgbouncer test-citus fuzz lint generate verify verify-sqlc verify-migrations tools dependencies postgres cc node

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  %-18s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

build: ## Build bin/sluice
	go build -o bin/sluice ./cmd/sluice

install: ## Build Sluice into Go's bin folder
	go install -trimpath ./cmd/sluice

dist: ## Build release archives and .deb packages into dist/; PLATFORMS=linux/amd64 narrows them
	sh tools/dist.sh

measure: postgres build ## Measure speed beside pgbench; ARGS names the scenarios
	go run -C tools ./measure -sluice ../bin/sluice $(ARGS)

run: postgres build ## Build and start Sluice, installing PostgreSQL if it is missing
	exec bin/sluice serve $(ARGS)

check: postgres ## The quick check: gofmt, go vet and the tests beside the code, without the race detector
	@! gofmt -l $$(git ls-files --cached --others --exclude-standard '*.go') | grep .
	go vet ./...
	$(GO_TEST) $$(go list ./... | grep -v /e2e/)

test: test-go test-web ## Run the Go tests and the web app's

# Under the race detector, the arithmetic of Telegram's key exchange takes three times as long.
RACE_FLAGS := -gcflags=math/big=-race=false

test-go: postgres cc js-sdk ## Run the Go tests on a real PostgreSQL, under the race detector wherever there is concurrency
	@status=0 && sequential=$$(sh tools/packages.sh sequential $(PACKAGES)) && concurrent=$$(sh tools/packages.sh concurrent $(PACKAGES)) || exit; \
	[ -z "$$sequential" ] || $(GO_TEST) -tags jssdk $(TESTFLAGS) $$sequential || status=1; \
	[ -z "$$concurrent" ] || CGO_ENABLED=1 GOFLAGS="$$(go env GOFLAGS) $(RACE_FLAGS)" $(GO_TEST) -race -tags jssdk $(TESTFLAGS) $$concurrent || status=1; \
	exit $$status

test-faults: postgres build ## Break two nodes under load and check what their clients saw; ARGS names other scenarios
	go test -C tools -vet=off -count 1 ./faults
	go run -C tools ./faults -sluice ../bin/sluice $(or $(ARGS),-resume 1m short)

test-pgbouncer: postgres ## Run the tests of the SQS API and /api through PgBouncer in transaction mode
	@sh tools/ensure.sh pgbouncer
	SLUICE_TEST_PGBOUNCER=$$(PATH=$$PATH:/usr/sbin command -v pgbouncer) $(GO_TEST) -count 1 $(TESTFLAGS) $(addprefix ./cmd/sluice/internal/e2e/,sqstest apitest)

test-citus: postgres ## Run the Go tests on the Citus cluster at CITUS_URL, a superuser's
	@[ -n "$(CITUS_URL)" ] || { echo "Give CITUS_URL=postgres://postgres@coordinator/postgres" >&2; exit 1; }
	SLUICE_TEST_CITUS='$(CITUS_URL)' $(GO_TEST) -count 1 -p 1 -timeout 60m $(TESTFLAGS) $(PACKAGES)

fuzz: ## Run every fuzz target for FUZZTIME
	@grep -r --include '*_test.go' -o '^func Fuzz[A-Za-z0-9]*' cmd modules | while IFS=': ' read -r file _ target; do \
		echo "$$file $$target"; go test ./$$(dirname $$file) -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 100x || exit; done

lint: $(TOOLS)/golangci-lint lint-js lint-web ## Lint the Go, JavaScript and TypeScript code
	$(TOOLS)/golangci-lint run
	cd tools && $(abspath $(TOOLS))/golangci-lint run

generate: $(TOOLS)/sqlc ## Regenerate sqlc's output, the OpenAPI document, the typed client and web/dist
	$(TOOLS)/sqlc generate
	$(MAKE) generate-web

verify: verify-sqlc verify-web verify-migrations verify-alerts ## Check that generated files are fresh, that goose applies the migrations, and the alert rules

verify-alerts:
	@sh tools/ensure.sh promtool
	promtool test rules docs/deploy/alerts_test.yml

verify-sqlc: $(TOOLS)/sqlc
	$(TOOLS)/sqlc diff

verify-migrations: postgres $(TOOLS)/goose
	GOOSE=$(abspath $(TOOLS))/goose $(GO_TEST) -count 1 -tags goose -v -run TestGooseCommand ./migrations

tools: $(TOOLS)/sqlc $(TOOLS)/goose $(TOOLS)/golangci-lint ## Build the pinned tools

$(TOOLS)/sqlc:
	go build -C tools -o $(abspath $@) github.com/sqlc-dev/sqlc/cmd/sqlc

$(TOOLS)/goose:
	go build -C tools -tags '$(GOOSE_TAGS)' -o $(abspath $@) github.com/pressly/goose/v3/cmd/goose

$(TOOLS)/golangci-lint:
	go build -C tools -o $(abspath $@) github.com/golangci/golangci-lint/v2/cmd/golangci-lint

postgres: ## Install PostgreSQL 15 or newer, unless it is there
	@sh tools/ensure.sh postgres

dependencies: postgres cc node newnode chromium js-sdk ## Install all that the tests, the linters and "make verify" need, but for the pinned tools
	@sh tools/ensure.sh clients && sh tools/ensure.sh promtool
	@$(MAKE) --no-print-directory web/node_modules/.package-lock.json tools/node_modules/.package-lock.json

cc node:
	@sh tools/ensure.sh $@

js-sdk lint-js: | node

-include clients.mk web.mk
