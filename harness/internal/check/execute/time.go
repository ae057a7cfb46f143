package execute

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/observe/trace"
	"github.com/reconform/reconform/harness/internal/sandbox"
)

// longestRealWait is the longest that a step waits where the operator's clock cannot be moved.
const longestRealWait = 2 * time.Minute

// wait lets time pass, or less once done, which may be nil, returns true.
func (x *Executor) wait(ctx context.Context, d time.Duration, done func() bool) error {
	c := x.sandbox.Clock
	obstacle := c.Probe()
	switch {
	case obstacle != nil && d > longestRealWait:
		return fmt.Errorf("%s cannot pass: %w", history.Span(d), obstacle)
	case obstacle != nil:
		c.Sleep(ctx, c.Now().Add(d), nil)
		return nil
	}
	mark := x.sandbox.Trace.Len()
	err := x.sandbox.Live(ctx, d, func() bool {
		// A loop that begins late would never let the time pass. The wait for quiet that follows will see it.
		recent := x.sandbox.Trace.Since(max(mark, x.sandbox.Trace.Len()-loopWrites))
		isLooping := len(recent) == loopWrites && c.Now().Sub(recent[0].Time) < limits.Time.SettleLimit
		return isLooping || done != nil && done()
	})
	if errors.Is(err, sandbox.ErrRestless) || ctx.Err() != nil {
		return nil
	}
	return err
}

// loopWrites within a few seconds are more than any timer brings.
const loopWrites = 200

// linger lets the time pass that a history gives the operator after each write.
func (x *Executor) linger(ctx context.Context) error {
	if !x.plan.IsScheduled() {
		return x.wait(ctx, x.plan.Linger.Duration, nil)
	}
	mark := x.sandbox.Trace.Len()
	return x.wait(ctx, x.plan.Linger.Duration, func() bool {
		return slices.ContainsFunc(x.sandbox.Trace.Since(mark), trace.Write.IsWork)
	})
}

const maxRequeues = 12

// followRequeues lets time pass where operands run, until the operator has changed nothing for a while.
// It gets no event when an operand has finished something, so it goes on only at its next requeue.
func (x *Executor) followRequeues(ctx context.Context, frame *Frame) {
	for range maxRequeues {
		if frame.Activity == sandbox.Looping || !x.sandbox.HasOperands() || !x.SkipsTime() || x.sandbox.Err() != nil {
			break
		}
		mark := x.sandbox.Trace.Len()
		hasChanged := func() bool {
			return slices.ContainsFunc(x.sandbox.Trace.Since(mark), func(w trace.Write) bool { return w.BySubject() && w.Changed && !w.IsEvent() })
		}
		// An operator that is never idle, or whose clock cannot be moved, is judged as it is.
		err := x.sandbox.RunTimers(ctx, limits.Time.Requeue, hasChanged)
		x.settle(ctx, frame)
		if err != nil || !hasChanged() {
			break
		}
	}
}

// Await replaces the last Frame whenever the operator has acted again, until done is true of the Record or its time is up.
// That is the patience, or an hour if its clock moves. It returns how long it has waited.
func (x *Executor) Await(ctx context.Context, patience time.Duration, done func(Record) bool) (_ time.Duration, err error) {
	began := x.sandbox.Clock.Now()
	if err := x.reportNodes(ctx); err != nil {
		return 0, err
	}
	x.sandbox.Until(ctx, x.pace(), patience, x.progress, func(activity sandbox.Activity) bool {
		frame := *x.record.Now()
		frame.Activity = activity
		x.record.Frames = append(x.record.Before().Frames, &frame)
		err = x.observe(ctx, &frame)
		return err != nil || done(x.record)
	})
	if frame := x.record.Now(); ctx.Err() != nil {
		x.observeProcess(frame)
	}
	return x.sandbox.Clock.Now().Sub(began), err
}

// reportNodes posts each Node's status again, as a kubelet does every five minutes. Some operators count on that to be woken.
func (x *Executor) reportNodes(ctx context.Context) error {
	if !x.reads("nodes") {
		return nil
	}
	nodes := x.sandbox.Host.Direct(tap.Ref{Resource: corev1.SchemeGroupVersion.WithResource("nodes")})
	all, err := nodes.List(ctx, metav1.ListOptions{})
	if err != nil {
		return err
	}
	next := x.sandbox.Clock.Now().Add(time.Second).UTC().Format(time.RFC3339) // The last one may have been in this very second.
	patch := fmt.Appendf(nil, `{"status": {"conditions": [{"type": "Ready", "lastHeartbeatTime": %q}]}}`, next)
	for _, node := range all.Items {
		_, err := nodes.Patch(ctx, node.GetName(), types.StrategicMergePatchType, patch, metav1.PatchOptions{}, "status")
		if err != nil && !apierrors.IsNotFound(err) {
			return err
		}
	}
	return nil
}

// Matured returns the Record with the State that it has an hour later. Without a clock that moves, it is the Record as it is.
func (x *Executor) Matured(ctx context.Context) (Record, error) {
	young := x.record
	young.Frames = slices.Clone(young.Frames)
	if !x.SkipsTime() || young.Now().State == nil || young.Now().Crashed() || young.Now().Activity == sandbox.Looping {
		return young, nil
	}
	_, err := x.Await(ctx, limits.Time.ConfirmPatience, func(Record) bool { return false })
	last := *young.Now()
	last.State = x.record.Now().State
	young.Frames[len(young.Frames)-1] = &last
	return young, err
}

// SkipsTime reports whether the operator's clock is moved during a wait.
func (x *Executor) SkipsTime() bool { return x.sandbox.Clock.Skips() }
