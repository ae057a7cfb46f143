# `make help` lists the targets. Those of one area are in make/*.mk.
GO ?= go
# ARGS is passed to `reconform run`, as in: make conformance ARGS='--profile programmed'
ARGS ?=

.DEFAULT_GOAL := build
.PHONY: help build setup conformance test kuttl defects race bench lint generate clean

help: ## list the targets
	@grep -hE '^[a-z-]+:.*## ' $(MAKEFILE_LIST) | sed 's/:.*## /\t/' | sort | expand -t 18

build: ## write bin/reconform and bin/kong-mock
	$(GO) build -ldflags='-s -w' -o bin/ ./harness/cmd/reconform $(wildcard ./kong-mock/cmd/kong-mock)

setup: build ## provide the control plane
	@bin/reconform setup >/dev/null

conformance: build ## run every profile on the reference controllers
	bin/reconform run $(ARGS)

test: setup ## run the project's tests
	RECONFORM_BIN='$(CURDIR)/bin/reconform' $(GO) test -timeout 30m ./...

defects: build ## show that each deliberate defect is caught
	bin/reconform defects $(ARGS)

generate: ## regenerate CRDs, schemas and the list of requirements
	$(GO) generate ./...
	$(GO) run ./harness/cmd/reconform list --requirements > docs/requirements.md

clean: ## remove what was built, and the reports
	rm -rf bin dist reports/out

include $(wildcard make/*.mk)
