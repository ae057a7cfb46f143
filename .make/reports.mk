.PHONY: test-browser lint-workflows

test-browser: ## Test index.html in headless Chromium (on PATH, or in CHROMIUM)
	$(GO) test -count=1 -tags browser -run Browser ./reports

lint-workflows: ## Check the Action and the example workflows (needs actionlint)
	@command -v actionlint >/dev/null || { echo "make lint-workflows needs actionlint on PATH: https://github.com/rhysd/actionlint" >&2; exit 1; }
	actionlint examples/ci/github-actions.yaml examples/ci/operator.yaml
	awk -f .make/action-as-workflow.awk action.yml | actionlint -stdin-filename action.yml -
