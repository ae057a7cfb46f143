package suite

import (
	"context"
	"slices"

	"github.com/reconform/reconform/harness/internal/base/api/v1alpha1"
	"github.com/reconform/reconform/harness/internal/base/manifest"
	"github.com/reconform/reconform/harness/internal/kuttl/steps"
	"github.com/reconform/reconform/harness/internal/sandbox"
	"github.com/reconform/reconform/harness/internal/sandbox/pool"
)

// hasCheck reports whether a case has a Check or a Replay, which may restart the operator and looks at all that it does.
func (t testCase) hasCheck() bool {
	return slices.ContainsFunc(t.content.Steps, func(step steps.Step) bool {
		return slices.ContainsFunc(step.Apply, func(o manifest.Object) bool {
			return o.GroupVersionKind().Group == v1alpha1.Group && (o.GetKind() == "Check" || o.GetKind() == "Replay")
		})
	})
}

// Sandboxes leaves the cleaning up to kuttl, as the suite's settings say. A case with a Check gets the control plane to itself, with nothing left on it.
func (r *Run) Sandboxes(h *sandbox.Host) sandbox.Provider {
	shared := sandbox.Shared{Host: h}
	if !slices.ContainsFunc(r.cases, testCase.hasCheck) {
		return shared
	}
	return byScope{shared, pool.New(h, pool.Options{Size: 1})}
}

type byScope struct{ ownNamespace, wholeHost sandbox.Provider }

func (p byScope) Lease(ctx context.Context, o sandbox.Options) (*sandbox.Sandbox, func(), error) {
	if o.Scope == sandbox.WholeHost {
		return p.wholeHost.Lease(ctx, o)
	}
	return p.ownNamespace.Lease(ctx, o)
}
