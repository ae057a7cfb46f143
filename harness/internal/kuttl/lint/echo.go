package lint

import (
	"slices"

	"github.com/reconform/reconform/harness/internal/base/manifest"
	"github.com/reconform/reconform/harness/internal/kuttl/explain"
	"github.com/reconform/reconform/harness/internal/kuttl/steps"
)

// echoedAsserts reports a step that would pass without a controller, since it finds only what it has just applied.
func (l *linter) echoedAsserts(step steps.Step) {
	if len(step.Assert) == 0 || len(step.Errors)+len(step.Unread) > 0 || hasOwnChecks(step.TestAssert) {
		return
	}
	for _, want := range step.Assert {
		// The apiserver drops an applied status, so only a controller can make that match.
		if want.Object["status"] != nil || !slices.ContainsFunc(step.Apply, func(applied manifest.Object) bool {
			return explain.Matches(want.Unstructured, applied.Unstructured)
		}) {
			return
		}
	}
	l.warnAt(step.Assert[0], "", "this step's asserts only repeat what it applied, so it passes without a controller; assert something that the controller does")
}

func hasOwnChecks(a *steps.TestAssert) bool {
	return a != nil && len(a.Commands)+len(a.ResourceRefs)+len(a.Expressions()) > 0
}
