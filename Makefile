# `make help` lists the targets. Those of one area are in .make/*.mk.
GO ?= go
GOLANGCI_LINT ?= golangci-lint
# ARGS goes to the reconform command, as in: make conformance ARGS='--profile programmed'
ARGS ?=

.DEFAULT_GOAL := build
.PHONY: help build setup conformance test kuttl defects mutants perturb race lint generate requirements clean

help: ## List the targets
	@grep -hE '^[a-z-]+:.*## ' $(MAKEFILE_LIST) | sed 's/:.*## /:/' | sort | awk -F: '{ t = $$1; sub(/^[^:]*:/, ""); printf "%-18s%s\n", t, $$0 }'

build: ## Write bin/reconform and bin/kong-mock
	@.make/progress.sh $(GO) build -v -ldflags='-s -w' -o bin/ ./harness/cmd/reconform ./kong-mock/cmd/kong-mock

setup: build ## Provide the control plane
	@bin/reconform setup >/dev/null

conformance: build ## Run every profile on the reference controllers
	bin/reconform run $(ARGS)

test: setup ## Run the project's tests
	RECONFORM_BIN='$(CURDIR)/bin/reconform' $(GO) test -timeout 30m $(TESTFLAGS) ./...

kuttl: build ## Run the scenarios with stock kuttl against `reconform up`
	$(GO) build -ldflags='-s -w' -o bin/ github.com/kudobuilder/kuttl/cmd/kubectl-kuttl
	bin/reconform up $(ARGS) -- .make/stock-kuttl.sh '$(CURDIR)/bin/kubectl-kuttl' '$(CURDIR)/scenarios'

defects: build ## Show that each deliberate defect is caught
	bin/reconform defects $(ARGS)

mutants: ## Measure how many mutants of the reference controllers the scenarios kill; ARGS='--size 20' is quicker
	$(GO) build -buildvcs=false -ldflags='-s -w' -o bin/mutants/run ./harness/tools/mutants/cmd
	bin/mutants/run $(ARGS)

perturb: build ## Replay the scenarios under faults; ARGS='--budget 5m' bounds it
	bin/reconform run --perturb all $(ARGS)

RACE_PACKAGES ?= ./...

# By default the race detector sleeps for a second at each exit.
race: export GORACE = atexit_sleep_ms=0
race: setup ## Run the tests and the scenarios under the race detector; RACE_PACKAGES and ARGS narrow them
	$(GO) build -race -ldflags='-s -w' -o bin/race/ ./harness/cmd/reconform
	RECONFORM_BIN='$(CURDIR)/bin/race/reconform' $(GO) test -race -timeout 60m $(RACE_PACKAGES)
	bin/race/reconform run --out reports/out/race --timeout 60s $(ARGS)

lint: ## Run go vet and golangci-lint (needs golangci-lint 2)
	@command -v $(GOLANGCI_LINT) >/dev/null || { echo 'make lint needs golangci-lint 2 on the PATH, or in GOLANGCI_LINT' >&2; exit 2; }
	$(GO) vet ./...
	$(GOLANGCI_LINT) run

generate: ## Regenerate the CRDs, the schemas and the list of requirements
	$(GO) generate ./...
	$(MAKE) schemas requirements

requirements: build ## Regenerate docs/requirements.md
	bin/reconform list --requirements > docs/requirements.md

clean: ## Remove what was built, and the reports
	rm -rf bin dist reports/out

include $(wildcard .make/*.mk)
