# The web app. What is generated for it is committed, so that "go build" needs no Node.js.

WEB_MODULES := web/node_modules/.package-lock.json
WEB_GENERATED := docs/openapi.json web/src/api/schema.d.ts web/dist
# WEB_OUT is the folder under which those are written.
WEB_OUT := $(CURDIR)

# Where tools/ensure.sh puts a newer Node.js, if the system's is too old.
export PATH := $(CURDIR)/bin/node/bin:$(PATH)

.PHONY: web generate-web verify-web lint-web test-web measure-web screenshots newnode chromium

web: $(WEB_MODULES) ## Build web/dist from web/src
	cd web && npx vite build --logLevel warn --emptyOutDir --outDir "$(WEB_OUT)/web/dist"

generate-web: postgres web
	mkdir -p "$(WEB_OUT)/docs" "$(WEB_OUT)/web/src/api"
	document=$$(go run ./cmd/sluice/internal/openapi) && printf '%s\n' "$$document" >"$(WEB_OUT)/docs/openapi.json"
	types=$$(node web/generate-client.js "$(WEB_OUT)/docs/openapi.json") && printf '%s\n' "$$types" >"$(WEB_OUT)/web/src/api/schema.d.ts"

verify-web:
	@fresh=$$(mktemp -d) && trap 'rm -rf "$$fresh"' EXIT && $(MAKE) generate-web WEB_OUT="$$fresh" && \
	for path in $(WEB_GENERATED); do \
		diff -rq "$$path" "$$fresh/$$path" || { echo "$$path is stale. Run \"make generate-web\" and commit the result." >&2; exit 1; }; \
	done

lint-web: $(WEB_MODULES)
	cd web && npm run --silent typecheck && npx prettier --check --log-level warn .

test-web: postgres chromium $(WEB_MODULES) ## Test the web app: its units, then the real binary in Chromium
	cd web && npm test --silent

measure-web: postgres chromium $(WEB_MODULES) ## Measure the first screen's JavaScript, and the board with 10,000 cards
	cd web && npx vitest run --project measure

screenshots: postgres chromium $(WEB_MODULES) ## Save a picture of every screen into bin/screenshots
	cd web && SCREENSHOTS="$(CURDIR)/bin/screenshots" npx vitest run --project browser screens

$(WEB_MODULES): | newnode

newnode chromium:
	@sh tools/ensure.sh $@
