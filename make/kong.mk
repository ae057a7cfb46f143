.PHONY: fidelity bench-kong fuzz-kong image test-container

MOCK_IMAGE := reconform/kong-mock:dev
# Set KONG_IMAGE=kong:3.9 to run test-container on the official image.
KONG_IMAGE ?= $(MOCK_IMAGE)
FUZZ_TIME ?= 10s

fidelity: ## Replay the recordings of real Kong against kong-mock
	go test ./kong-mock -count=1 -v -run '^TestFidelity$$'

bench-kong: ## Measure how a push to kong-mock scales, and its cost against encoding/json
	go test ./kong-mock -run '^$$' -bench '^BenchmarkPush$$' -benchtime 1x

fuzz-kong: ## Fuzz POST /config and each parser of kong-mock for FUZZ_TIME
	@set -e; for package in $$(go list ./kong-mock/...); do \
		for target in $$(go test $$package -list '^Fuzz' | grep '^Fuzz'); do \
			echo "$$target"; \
			go test $$package -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZ_TIME) -fuzzminimizetime 1s -parallel 1; \
		done; \
	done

image: ## Build a FROM scratch image of kong-mock (needs Docker)
	@docker info >/dev/null 2>&1 || { echo "make image needs the docker command and a running engine" >&2; exit 2; }
	CGO_ENABLED=0 GOOS=linux go build -o bin/image/kong-mock ./kong-mock/cmd/kong-mock
	docker build --quiet --tag $(MOCK_IMAGE) --file kong-mock/cmd/kong-mock/Dockerfile bin/image

test-container: image ## Test --kong container on a real engine (needs Docker)
	KONG_IMAGE=$(KONG_IMAGE) go test -tags container -count=1 ./harness/internal/kongbox
