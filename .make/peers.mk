.PHONY: schemas bench-steps bench-suites bench-peers need-chainsaw

# Stock kuttl is by default the version in go.mod.
BENCH_PROGRAMS = RECONFORM_BIN='$(CURDIR)/bin/reconform' KUTTL="$${KUTTL:-$$($(GO) tool -n kubectl-kuttl)}"

schemas: ## regenerate the JSON Schemas for editors
	$(GO) test ./harness/internal/kuttl/lint -run TestSchemasAreCurrent -update

bench-steps: setup ## time ten steps of a scenario under reconform and under stock kuttl
	$(BENCH_PROGRAMS) $(GO) test ./harness/e2e/bench -run '^$$' -bench '^BenchmarkSteps$$' -benchtime 1x

need-chainsaw:
	@command -v "$$CHAINSAW" >/dev/null || { echo "CHAINSAW must be the absolute path of a chainsaw binary: see harness/e2e/bench/doc.go" >&2; exit 1; }

bench-suites: need-chainsaw setup ## time a kuttl suite under reconform test, stock kuttl and CHAINSAW
	$(BENCH_PROGRAMS) $(GO) test -tags peers ./harness/e2e/bench -run '^$$' -bench 'TenSteps|SixtySteps' -benchtime 1x

bench-peers: need-chainsaw need-controller-manager bench-suites bench-namespace ## run both comparisons with the peers' binaries
