// Package object lets a kuttl case replay recorded writes under one fault.
package object

import (
	"cmp"
	"context"
	"strings"

	"github.com/reconform/reconform/harness/internal/base/api/v1alpha1"
	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/engine/campaign"
	"github.com/reconform/reconform/harness/internal/engine/fault"
	"github.com/reconform/reconform/harness/internal/engine/recorded"
	"github.com/reconform/reconform/harness/internal/engine/replay"
	"github.com/reconform/reconform/harness/internal/engine/runner"
	"github.com/reconform/reconform/harness/internal/sandbox"
	"github.com/reconform/reconform/harness/internal/sandbox/objects"
)

// Kind is the harness object Replay.
var Kind = objects.NewKind("Replay", func(s *objects.Set, _ string) (objects.Handler[v1alpha1.ReplaySpec, v1alpha1.ReplayStatus], error) {
	return &object{sandbox: s.Sandbox, stop: func() {}}, nil
})

// object runs its campaign in the background, as kuttl gives the write of an object less time than that needs.
type object struct {
	sandbox *sandbox.Sandbox
	stop    context.CancelFunc
	// status is set before done is closed.
	status v1alpha1.ReplayStatus
	done   chan struct{}
}

func (o *object) Apply(ctx context.Context, spec v1alpha1.ReplaySpec) error {
	job, kinds := runner.HostJob("replay", recorded.Script{Requests: spec.Requests}), replay.Catalog(fault.Kinds())
	job.Timeout = cmp.Or(spec.Patience.Duration, limits.Time.ConfirmPatience)
	id, err := kinds.ParseID(job.ID() + ":" + spec.Fault)
	if err != nil {
		return err
	}
	o.Remove()
	ctx, o.stop = context.WithCancel(ctx)
	o.done = make(chan struct{})
	go func() {
		defer close(o.done)
		// What the cluster still adds to the case's new namespace is no part of the first run.
		o.sandbox.Gate.NoteActivity()
		o.sandbox.Gate.Settle(ctx, limits.Time.Sync, limits.Time.SyncLimit)
		result, err := campaign.New(campaign.Options{Kinds: kinds, Only: &id}).Run(ctx, runner.Borrow(o.sandbox.Host), []runner.Job{job})
		switch {
		case len(result.Findings) > 0:
			f := result.Findings[0]
			o.status = v1alpha1.ReplayStatus{Verdict: v1alpha1.Violated, Message: f.Failure.Message + "\n" + f.Fault}
		case err != nil:
			o.status = v1alpha1.ReplayStatus{Verdict: v1alpha1.Error, Message: err.Error()}
		default:
			o.status = v1alpha1.ReplayStatus{Verdict: v1alpha1.Holds}
		}
		o.status.Message = strings.TrimSpace(o.sandbox.Redactor.String(o.status.Message))
	}()
	return nil
}

// Status waits until the campaign has ended.
func (o *object) Status(ctx context.Context) (v1alpha1.ReplayStatus, error) {
	select {
	case <-o.done:
		return o.status, nil
	case <-ctx.Done():
		return v1alpha1.ReplayStatus{}, context.Cause(ctx)
	}
}

func (o *object) Remove() {
	if o.stop(); o.done != nil {
		<-o.done
	}
}
