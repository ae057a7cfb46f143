.PHONY: fidelity bench-kong fuzz-kong image test-container

MOCK_IMAGE := reconform/kong-mock:dev
# Set KONG_IMAGE=kong:3.9 to run test-container on the official image.
KONG_IMAGE ?= $(MOCK_IMAGE)
# A count, as a time limit makes Go's fuzzer report false failures on a busy machine.
FUZZ_RUNS ?= 20000
# An accepted push, a rejected one, a restart, an outage, and a version that must be skipped.
CONTAINER_SCENARIOS := accepted-consumer-is-programmed|route-error-reaches-its-ingress|empty-kong-is-filled-again|unreachable-kong-blames-nobody|kong-3-1-

fidelity: ## Replay the recordings of real Kong against kong-mock
	$(GO) test ./kong-mock -count=1 -v -run '^TestFidelity$$'

bench-kong: ## Measure how a push to kong-mock scales, and its cost against encoding/json
	$(GO) test ./kong-mock -run '^$$' -bench '^BenchmarkPush$$' -benchtime 1x

fuzz-kong: ## Fuzz POST /config and each parser of kong-mock with FUZZ_RUNS inputs
	@set -e; for package in $$($(GO) list ./kong-mock/...); do \
		for target in $$($(GO) test $$package -list '^Fuzz' | grep '^Fuzz'); do \
			echo "$$target"; \
			$(GO) test $$package -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZ_RUNS)x -fuzzminimizetime 20x -parallel 1; \
		done; \
	done

image: ## Build a FROM scratch image of kong-mock (needs Docker)
	@docker info >/dev/null 2>&1 || { echo "make image needs the docker command and a running engine" >&2; exit 2; }
	CGO_ENABLED=0 GOOS=linux $(GO) build -o bin/image/kong-mock ./kong-mock/cmd/kong-mock
	docker build --quiet --tag $(MOCK_IMAGE) --file kong-mock/cmd/kong-mock/Dockerfile bin/image

test-container: image setup ## Test --kong container on a real engine (needs Docker)
	RECONFORM_BIN='$(CURDIR)/bin/reconform' KONG_IMAGE=$(KONG_IMAGE) $(GO) test -tags container -count=1 ./harness/internal/profile/kong/container
	bin/reconform run --kong container --kong-image $(KONG_IMAGE) --out reports/out/container --scenario '$(CONTAINER_SCENARIOS)' $(ARGS)
	@test -z "$$(docker ps --all --quiet --filter label=reconform.test/kong)" || { echo "a Kong container was left" >&2; exit 1; }
