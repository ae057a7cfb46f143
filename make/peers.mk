.PHONY: schemas

schemas: ## Regenerate the JSON Schemas for editors
	go test ./harness/internal/lint -run TestSchemasAreCurrent -update
