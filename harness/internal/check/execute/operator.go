package execute

import (
	"context"
	"errors"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/engine/fault"
	"github.com/reconform/reconform/harness/internal/engine/oracle"
	"github.com/reconform/reconform/harness/internal/engine/replay"
	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/sandbox"
	"github.com/reconform/reconform/harness/internal/sandbox/subject"
)

// reconcile gives the instance and its children new resourceVersions, and stops at the operator's first change to a child.
// An operator may filter such events out, as GenerationChangedPredicate does.
// If it shows no sign of having had them, it is restarted instead.
func (x *Executor) reconcile(ctx context.Context, instance tap.Ref, times int) error {
	targets := []tap.Ref{instance}
	for _, child := range x.record.Now().Children(history.Instance) {
		if child.Creator == tap.Subject && metav1.GetControllerOf(child.Content) != nil {
			targets = append(targets, child.Ref)
		}
	}
	mark := x.sandbox.Trace.Len()
	hasChanged := func() bool { return oracle.Rewrites(x.sandbox.Trace.Since(x.first), mark-x.first) > 0 }
	for ; times > 0 && !hasChanged() && ctx.Err() == nil; times-- {
		for len(targets) > 0 && !x.touch(ctx, targets[0]) {
			targets = targets[1:]
		}
		if len(targets) == 0 {
			x.Restart(ctx)
			x.quiet(ctx)
		}
	}
	return nil
}

// touch reports whether the operator has shown any sign of work after an event about an object. A webhook may refuse the write.
func (x *Executor) touch(ctx context.Context, ref tap.Ref) (heard bool) {
	signs := x.countSigns()
	if fault.WriteAsRival(ctx, x.sandbox.Host.Direct(ref), ref) != nil {
		return false
	}
	x.sandbox.Gate.NoteActivity()
	x.sandbox.AwaitQuiet(ctx, sandbox.Pace{Limit: limits.Time.Hold})
	if x.countSigns() == signs {
		x.quiet(ctx)
	}
	return x.countSigns() > signs
}

// Restart kills the operator, and waits until it runs again.
func (x *Executor) Restart(ctx context.Context) {
	x.operator.Crash(x.sandbox.Host.Context())
	x.sandbox.AwaitReady(ctx)
}

// useRelease is not bound to the history's context, since the histories that follow need the present release whatever has happened.
func (x *Executor) useRelease(older bool) error {
	if x.operator.UseRelease == nil {
		return errors.New("it needs --upgrade-from")
	}
	x.isOlder = older
	return x.operator.UseRelease(x.sandbox.Host.Context(), map[bool]subject.Release{true: subject.Older, false: subject.Newer}[older])
}

func (x *Executor) inject(text string) error {
	kinds := replay.Catalog(fault.Kinds())
	id, err := kinds.ParseID(":" + text)
	kind, known := kinds.Find(id.Kind)
	if err != nil || !known {
		return fmt.Errorf("there is no fault %q", text)
	}
	x.detachFault()
	x.fault = kind.Inject(x.sandbox, id.Point, max(x.Recovery, limits.Time.Hold))
	return nil
}

func (x *Executor) detachFault() {
	if x.fault != nil {
		x.sandbox.Detach(x.fault)
		x.fault = nil
	}
}
