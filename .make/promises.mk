# The release whose Go API must keep working, and the packages that its manual shows.
API_BASE ?= c057f61
# fakes/cluster has the type of harness.Options.Fakes.
API_PACKAGES = harness harness/matchers kong-mock fakes/cluster

.PHONY: apidiff

bin/api-$(API_BASE):
	@git cat-file -e '$(API_BASE)^{commit}' || { echo 'make apidiff needs the commit $(API_BASE): run git fetch --unshallow' >&2; exit 2; }
	mkdir -p bin
	set -e; apidiff=$$($(GO) tool -n apidiff); old=$$(mktemp -d); trap 'rm -rf "$$old"' EXIT; \
		git archive $(API_BASE) | tar -x -C "$$old"; \
		(cd "$$old"; mkdir api; for p in $(API_PACKAGES); do "$$apidiff" -w "api/$${p##*/}" "./$$p"; done); \
		mv "$$old/api" $@

# apidiff exits 0 whatever it finds, so its output decides.
apidiff: bin/api-$(API_BASE) ## Fail if the Go API that the manual shows has changed incompatibly since API_BASE
	@set -e; for p in $(API_PACKAGES); do \
		changes=$$($(GO) tool apidiff -incompatible "$</$${p##*/}" "./$$p"); \
		test -z "$$changes" || { printf 'These changes to %s break programs that were written for $(API_BASE):\n%s\n' "$$p" "$$changes" >&2; exit 1; }; \
	done
	@echo 'The Go API is compatible with that of $(API_BASE).'
