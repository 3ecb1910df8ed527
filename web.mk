# The web app. What is generated for it is committed, so that "go build" needs no Node.js.

WEB_MODULES := web/node_modules/.package-lock.json
WEB_GENERATED := docs/openapi.json web/src/api/schema.d.ts web/dist

.PHONY: web generate-web verify-web lint-web test-web measure-web newnode chromium

web: $(WEB_MODULES) ## Build web/dist from web/src
	cd web && npm run --silent build -- --logLevel warn

generate-web: postgres $(WEB_MODULES)
	document=$$(go run ./cmd/sluice/internal/openapi) && printf '%s\n' "$$document" >docs/openapi.json
	cd web && npm run --silent client
	$(MAKE) web

# It regenerates in place, so a second run passes and git shows what was stale.
verify-web:
	@sums() { find $(WEB_GENERATED) -type f | LC_ALL=C sort | xargs cksum; }; \
	before=$$(sums) && $(MAKE) generate-web || exit 1; \
	stale=$$(sums | grep -vxF "$$before"); \
	[ "$$before" = "$$(sums)" ] || { printf 'Generated files were stale. Run "make generate" and commit them.\n%s\n' "$$stale" >&2; exit 1; }

lint-web: $(WEB_MODULES)
	cd web && npm run --silent typecheck && npx prettier --check --log-level warn .

test-web: postgres chromium $(WEB_MODULES) ## Test the web app: its units, then the real binary in Chromium
	cd web && npx vitest run --project unit --project browser

measure-web: postgres chromium $(WEB_MODULES) ## Measure the board's frame times with 10,000 cards
	cd web && npx vitest run --project measure

$(WEB_MODULES): | newnode

newnode chromium:
	@sh tools/ensure.sh $@
