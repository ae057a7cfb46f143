// Package execute runs histories. It is the only part of `reconform check` that writes to a cluster, and it judges nothing.
package execute

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/reconform/reconform/harness/internal/base/apiclient"
	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/engine/fault"
	"github.com/reconform/reconform/harness/internal/engine/oracle"
	"github.com/reconform/reconform/harness/internal/observe/gate"
	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/observe/trace"
	"github.com/reconform/reconform/harness/internal/sandbox"
	"github.com/reconform/reconform/harness/internal/sandbox/invariant"
	"github.com/reconform/reconform/harness/internal/sandbox/subject"
	"github.com/reconform/reconform/reports"
)

// Options describes an Executor.
type Options struct {
	// Quiet is the silence after which the operator is taken to have finished.
	Quiet time.Duration
	// Recovery is how long a step waits for the operator to return to what a fault has undone.
	Recovery time.Duration
	// LoopWindow is how long an operator that does not go quiet is watched. It gets as long again before that.
	LoopWindow time.Duration
	// SparesRequests takes each object as its latest write has left it, without reading it again,
	// and has the tap answer the writes that are known to do nothing.
	SparesRequests bool
	// IgnoresRetries does not wait for an operator that only repeats what has failed.
	IgnoresRetries bool
	// FirstWrite is how long the creation of an instance waits for the operator to write anything. An operator that has just been
	// started looks quiet while its informers are still waiting for the apiserver.
	FirstWrite time.Duration
	// Children, if set, says how many the creation of an instance is expected to make. On a busy machine,
	// an operator may look quiet before it has begun.
	Children func(instance *unstructured.Unstructured) int
}

// Executor runs one history after another in a sandbox.
type Executor struct {
	Options
	sandbox  *sandbox.Sandbox
	client   *apiclient.Client
	operator *subject.Process
	// cleared says that the operator may still be reacting to the end of the previous history.
	cleared bool
	run
}

// run is the state of the history that is under way.
type run struct {
	plan   history.History
	record Record
	// first is the index of its first write in the trace.
	first int
	refs  map[history.Name]tap.Ref
	// deniedBefore and wasWatching are as they were when it began.
	deniedBefore []reports.Permission
	wasWatching  bool
	fault        fault.Fault
	trouble      *trouble
	// held has the objects that a step has given a finalizer.
	held    []tap.Ref
	isOlder bool
	// stepBegan is when the latest step began, and signs counts the operator's requests and log lines up to when it then went quiet.
	stepBegan time.Time
	signs     uint64
	// rejections is how many changes the operator's dependency had rejected when the latest step began.
	rejections int
	// progress is closed by any activity since the latest Frame was read.
	progress <-chan struct{}
}

// New makes an Executor for a sandbox whose first subject is the operator.
func New(s *sandbox.Sandbox, o Options) (*Executor, error) {
	processes := s.Processes()
	if len(processes) == 0 {
		return nil, errors.New("no operator runs")
	}
	client, err := s.Client("")
	s.Host.Main().Tap.AnswerRepeats(o.SparesRequests)
	s.Gate.BeginStep(gate.Step{IgnoresRetries: o.IgnoresRetries})
	return &Executor{Options: o, sandbox: s, client: client, operator: processes[0]}, err
}

// Begin starts on a history. What an earlier one has left must have been cleared away.
func (x *Executor) Begin(ctx context.Context, h history.History) error {
	if x.cleared {
		x.quiet(ctx)
	}
	x.cleared = false
	x.sandbox.Host.Rejuvenate(ctx)
	if err := x.emptyDependency(ctx); err != nil {
		return err
	}
	x.run = run{
		plan: h, record: Record{History: h.First(0)}, first: x.sandbox.Trace.Len(),
		refs: map[history.Name]tap.Ref{}, deniedBefore: x.sandbox.Denied(),
	}
	instance, err := x.locate(ctx, h.Objects[history.Instance])
	x.refs[history.Instance] = instance
	x.wasWatching = x.operator.Watches.IsOpen(instance.Resource.GroupResource())
	return err
}

// Invariants are the user's own rules for the operator.
func (x *Executor) Invariants() []invariant.Rule { return x.operator.Invariants }

// ForgiveRaces is for a caller that reports races itself. One would otherwise leave the whole run undecided.
func (x *Executor) ForgiveRaces() { x.operator.ForgiveRaces() }

// Record is what has come of the history so far.
func (x *Executor) Record() Record { return x.record }

// Done reports whether all the steps have been taken.
func (x *Executor) Done() bool { return len(x.record.Frames) == len(x.plan.Steps) }

// Append adds a step after those that have been taken, in place of any that have not.
func (x *Executor) Append(step history.Step) { x.plan = x.record.With(step) }

// Next takes the next step, waits for the operator, and adds a Frame to the Record. It does so even with an error,
// which is the environment's or a webhook's: the Frame may show a panic that explains it.
func (x *Executor) Next(ctx context.Context) error {
	index := len(x.record.Frames)
	x.record.History = x.plan.First(index + 1)
	step := x.record.Last()
	frame := &Frame{Start: x.sandbox.Trace.Len() - x.first}
	// What comes of a hurried step is seen after the next.
	if index == 0 || !x.plan.Steps[index-1].Hurry {
		x.stepBegan = x.sandbox.Clock.Now()
	}
	x.sandbox.Trace.BeginStep("harness", fmt.Sprintf("%d-%s", index+1, step.Verb))

	err := x.countRejections()
	if err == nil {
		err = x.act(ctx, step, frame)
	}
	if isRefusal(err) {
		frame.Refusal, err = err, nil
	}
	// What the members make by themselves is not to be taken for the instance's effect.
	// Neither is what the companions put into a dependency.
	mayWork := step.Target.IsMember() || x.sandbox.Host.HasHolders()
	isLastMember := mayWork && !step.Hurry && index+1 == x.plan.Birth()
	if !x.record.IsJudged() && !isLastMember {
		unchanged := *x.record.Now()
		unchanged.Start, unchanged.Writes = frame.Start, x.sandbox.Trace.Since(x.first)
		unchanged.Target, unchanged.Refusal = frame.Target, frame.Refusal
		x.record.Frames = append(x.record.Frames, &unchanged)
		return err
	}
	if err == nil && frame.Refusal == nil && step.Is(history.Create, history.Instance) {
		x.awaitStart(ctx, x.first+frame.Start)
	}
	x.settle(ctx, frame)
	if err == nil && frame.Refusal == nil && frame.Activity != sandbox.Looping && x.plan.Lingers(step) {
		err = x.linger(ctx)
		x.settle(ctx, frame)
	}
	if err == nil && frame.Refusal == nil {
		x.followRequeues(ctx, frame)
	}
	if step.Verb != history.Wait {
		x.signs = x.countSigns()
	}
	x.record.Frames = append(x.record.Frames, frame)
	return cmp.Or(x.observe(ctx, frame), err)
}

func (x *Executor) pace() sandbox.Pace { return sandbox.Pace{Silence: x.Quiet, GivesUp: true} }

func (x *Executor) quiet(ctx context.Context) sandbox.Activity {
	return x.sandbox.AwaitQuiet(ctx, x.pace())
}

// ordinaryRewrites is how many changes to existing objects a step may bring about before a loop is suspected.
const ordinaryRewrites = 3

// settle waits for the operator. One that does not go quiet is watched for a while, so that a loop can be told from a long piece of work.
func (x *Executor) settle(ctx context.Context, frame *Frame) {
	frame.Activity = x.quiet(ctx)
	// A loop under client-go's rate limit has pauses that look like quiet.
	writes := x.sandbox.Trace.Since(x.first)
	if frame.Activity == sandbox.Quiet && oracle.Rewrites(writes, frame.Start) > ordinaryRewrites {
		frame.Activity = x.sandbox.AwaitQuiet(ctx, sandbox.Pace{Silence: max(x.Quiet, limits.Time.ThrottledQuiet), GivesUp: true})
	}
	if frame.Activity == sandbox.Quiet {
		return
	}
	watch := sandbox.Pace{Silence: max(x.Quiet, limits.Time.ThrottledQuiet), Limit: x.LoopWindow}
	for range 2 {
		frame.WatchedFrom = x.sandbox.Trace.Len() - x.first
		if x.sandbox.AwaitQuiet(ctx, watch) == sandbox.Quiet {
			frame.Activity = sandbox.Quiet
			return
		}
	}
	frame.Watched = x.LoopWindow
}

// awaitStart waits until the operator has begun on an instance whose creation is the write at an index.
func (x *Executor) awaitStart(ctx context.Context, creation int) {
	hasPanicked := func() bool { return len(x.operator.Panics(x.stepBegan)) > 0 }
	hasWritten := func() bool { return slices.ContainsFunc(x.sandbox.Trace.Since(creation), trace.Write.BySubject) }
	x.awaitTrue(ctx, x.FirstWrite, func() bool { return hasWritten() || hasPanicked() })
	if x.Children == nil {
		return
	}
	expected := x.Children(x.record.Content(history.Instance))
	hasChildren := func() bool {
		children := slices.DeleteFunc(x.sandbox.Trace.Inventory.Entries(), func(e trace.Entry) bool { return !isChild(e) })
		return len(children) >= expected || hasPanicked()
	}
	signs := x.countSigns()
	// Its only worker may be asleep in the reconcile of an earlier history's instance, waiting for a Pod that has gone.
	isFirst := x.record.Birth() == len(x.record.Frames) && x.fault == nil
	if !x.awaitTrue(ctx, limits.Time.SurveyQuiet, hasChildren) && isFirst && !hasWritten() && x.countSigns() == signs {
		x.Restart(ctx)
		x.awaitTrue(ctx, limits.Time.SurveyQuiet, hasChildren)
	}
}

// awaitTrue asks after each request until the answer is yes, and reports whether it came within the limit.
func (x *Executor) awaitTrue(ctx context.Context, limit time.Duration, isTrue func() bool) bool {
	c := x.sandbox.Clock
	for deadline := c.Now().Add(limit); ; {
		progress, now := x.sandbox.Gate.Progress(), c.Now()
		if isTrue() {
			return true
		}
		if !now.Before(deadline) || ctx.Err() != nil {
			return false
		}
		c.Wait(ctx, now.Add(min(limits.Time.Settled, deadline.Sub(now))), progress) // A panic is no request.
	}
}

// countSigns grows whenever the operator shows that it is at work, even if it only reads from its informers and logs that.
func (x *Executor) countSigns() uint64 { return x.operator.Requests() + x.operator.Lines() }
