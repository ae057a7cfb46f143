package replay

import (
	"cmp"
	"context"
	"strings"

	"github.com/reconform/reconform/harness/internal/base/api/v1alpha1"
	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/engine/fault"
	"github.com/reconform/reconform/harness/internal/engine/recorded"
	"github.com/reconform/reconform/harness/internal/engine/runner"
	"github.com/reconform/reconform/harness/internal/sandbox"
	"github.com/reconform/reconform/harness/internal/sandbox/objects"
)

// Object is the harness object Replay, with which a kuttl case replays recorded writes under one fault.
var Object = objects.NewBackgroundKind("Replay", prepareObject)

func prepareObject(s *sandbox.Sandbox, spec v1alpha1.ReplaySpec) (objects.Work[v1alpha1.ReplayStatus], error) {
	job := runner.HostJob("replay", recorded.Script{Requests: spec.Requests})
	job.Timeout = cmp.Or(spec.Patience.Duration, limits.Time.ConfirmPatience)
	kinds := Catalog(fault.Kinds())
	id, err := kinds.ParseID(job.ID() + ":" + spec.Fault)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context) v1alpha1.ReplayStatus {
		// What the cluster still adds to the case's new namespace is no part of the first run.
		s.Gate.NoteActivity()
		s.AwaitQuiet(ctx, sandbox.AfterStart())
		result, err := New(Options{Kinds: kinds, Only: &id}).Run(ctx, runner.Borrow(s.Host), []runner.Job{job})
		status := v1alpha1.ReplayStatus{Verdict: v1alpha1.Holds}
		switch {
		case len(result.Findings) > 0:
			f := result.Findings[0]
			status.Verdict, status.Message = v1alpha1.Violated, f.Failure.Message+"\n"+f.Fault
		case err != nil:
			status.Verdict, status.Message = v1alpha1.Error, err.Error()
		}
		status.Message = strings.TrimSpace(s.Redactor.String(status.Message))
		return status
	}, nil
}
