# Long checks of the harness as a whole. They run the built binary.
LONG_TEST = RECONFORM_BIN='$(CURDIR)/bin/reconform' $(GO) test -timeout 4h -tags long ./harness/e2e/proof
RUNS ?= 20
SHARD ?= 0/1

.PHONY: idle soak bench bench-run bench-replays bench-scale

idle: setup ## Show that a subject that does nothing fails every scenario; SHARD=0/12 takes a part
	$(LONG_TEST) -count=1 -v -run TestIdleSubjectFails -shard $(SHARD)

soak: setup ## Run every profile RUNS times, a quarter of them on busy cores; then bench-scale
	$(LONG_TEST) -count=1 -v -run TestSoak -runs $(RUNS)
	$(MAKE) bench-scale

bench: bench-steps bench-kong bench-replays bench-run ## Measure steps, the Kong mock, replays and memory

bench-run: setup ## Measure a full run's time, and the harness's peak memory
	$(LONG_TEST) -run '^$$' -bench FullRun -benchtime 1x

bench-replays: setup ## Measure replays a minute, and a replay's cost against a clean run
	$(LONG_TEST) -run '^$$' -bench Replays -benchtime 1x

bench-scale: setup ## Measure how time and memory grow with ten times the scenarios
	$(LONG_TEST) -run '^$$' -bench TenTimes -benchtime 1x
