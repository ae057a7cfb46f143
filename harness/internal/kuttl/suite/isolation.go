package suite

import (
	"context"
	"slices"

	"github.com/reconform/reconform/harness/internal/kuttl"
	"github.com/reconform/reconform/harness/internal/sandbox"
	"github.com/reconform/reconform/harness/internal/sandbox/pool"
)

// runsAlone reports whether a case has a Check, a Replay or a Clock. Those may restart the operator, or move everyone's time.
func (t testCase) runsAlone() bool { return kuttl.MovesClock(t.content.Steps) }

// Sandboxes leaves the cleaning up to kuttl, as the suite's settings say.
// A case that runs alone gets the control plane to itself, with nothing left on it.
func (r *Run) Sandboxes(h *sandbox.Host) sandbox.Provider {
	shared := sandbox.Shared{Host: h}
	if !slices.ContainsFunc(r.cases, testCase.runsAlone) {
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
