.PHONY: defective defective-race defects-check scripts-check changes-check stored-cases verdicts-check soak-check bench-check

defective: setup
	$(GO) build -ldflags='-s -w' -o bin/ ./examples/cache-operator/test/defective ./examples/cache-operator/test/server

defective-race:
	$(GO) build -race -ldflags='-s -w' -o bin/defective-race ./examples/cache-operator/test/defective

# CHECKS is a regular expression for the checks' names.
CHECKS ?= .

defects-check: defective defective-race ## Show that each check finds its defect in the example operator, and that the case it writes fails and is mended
	$(LONG_TEST) -count=1 -v -parallel 3 -run '(TestEachCheckFindsItsDefect|TestAFindingHasNoSecret)/$(CHECKS)'

scripts-check: defective ## Show that a finding's reproduce.sh fails with its defect, and passes without
	$(LONG_TEST) -count=1 -v -parallel 4 -run 'TestEachScript/($(CHECKS))'

changes-check: defective ## Show that diff, check --base and accept tell what a change has brought
	$(LONG_TEST) -count=1 -v -parallel 3 -run TestAChange

stored-cases: defective ## Show that each case that an earlier release wrote still fails with its defect, and passes without
	$(LONG_TEST) -count=1 -v -parallel 3 -run 'TestEachStoredCase/$(CHECKS)'

# ROWS is a regular expression for the names of TestVerdicts' rows.
ROWS ?= .

verdicts-check: defective ## Show that check gives the right verdict on operators whose bugs hide, and on those that only look buggy
	$(LONG_TEST) -count=1 -v -parallel 3 -run 'TestVerdicts/($(ROWS))'

soak-check: defective ## Check the sound example operator with RUNS seeds, a quarter of them on busy cores
	$(LONG_TEST) -count=1 -v -run TestTheSoundOperatorGivesNoFinding -runs $(RUNS)

bench-check: defective ## Measure histories a minute, where the cores go, and the time to a first finding
	$(LONG_TEST) -run '^$$' -bench Check -benchtime 1x
