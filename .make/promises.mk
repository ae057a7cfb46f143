# The release whose exported Go API must keep working.
API_BASE ?= b916fcc

.PHONY: apidiff

bin/api-$(API_BASE):
	@git cat-file -e '$(API_BASE)^{commit}' || { echo 'make apidiff needs the commit $(API_BASE): run git fetch --unshallow' >&2; exit 2; }
	mkdir -p bin
	set -e; apidiff=$$($(GO) tool -n apidiff); old=$$(mktemp -d); trap 'rm -rf "$$old"' EXIT; \
		git archive $(API_BASE) | tar -x -C "$$old"; \
		(cd "$$old" && "$$apidiff" -m -w api "$$($(GO) list -m)"); \
		mv "$$old/api" $@

# apidiff exits 0 whatever it finds, so its output decides.
apidiff: bin/api-$(API_BASE) ## Fail if the exported Go API has changed incompatibly since API_BASE
	@changes=$$($(GO) tool apidiff -m -incompatible $< "$$($(GO) list -m)" 2>bin/apidiff.log) || { cat bin/apidiff.log >&2; exit 2; }; \
		test -z "$$changes" || { printf 'These changes break programs that were written for $(API_BASE):\n%s\n' "$$changes" >&2; exit 1; }
	@echo 'The exported API is compatible with that of $(API_BASE).'
