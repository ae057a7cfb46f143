PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64
DIST_VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)

.PHONY: dist

# The example operator is built with this module's go.mod and go.sum, so the archive has them.
dist: ## Write an archive for each of PLATFORMS to dist/, with checksums
	rm -rf dist
	set -e; for platform in $(PLATFORMS); do \
		os=$${platform%/*} arch=$${platform#*/}; name=reconform_$(DIST_VERSION)_$${os}_$$arch; \
		mkdir -p "dist/$$name"; \
		CGO_ENABLED=0 GOOS=$$os GOARCH=$$arch $(GO) build -trimpath -ldflags='-s -w -X main.release=$(DIST_VERSION)' -o "dist/$$name/" \
			./harness/cmd/reconform ./kong-mock/cmd/kong-mock; \
		cp -R $(wildcard README.md CONTRIBUTING.md CHANGELOG.md LICENSE* NOTICE*) go.mod go.sum docs examples "dist/$$name/"; \
		COPYFILE_DISABLE=1 tar -C dist -czf "dist/$$name.tar.gz" "$$name"; \
		rm -r "dist/$$name"; \
	done
	cd dist && $(if $(shell command -v sha256sum),sha256sum,shasum -a 256) *.tar.gz > SHA256SUMS
