version: "2"
run:
  build-tags: [browser, container, long, peers]
linters:
  default: standard
  enable: [errorlint, misspell]
  exclusions:
    presets: [std-error-handling]
  settings:
    staticcheck:
      dot-import-whitelist: [github.com/onsi/ginkgo/v2, github.com/onsi/gomega]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
