// Package kuttl drives a sandbox with one case under real kuttl, and explains a failure.
//
// kuttl wants a *testing.T, writes ./kubeconfig and adds to the global scheme, so it gets a child
// process and a scratch directory. The child waits for us before each step and before its cleanup.
package kuttl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"

	kuttlapi "github.com/kudobuilder/kuttl/pkg/apis/testharness/v1beta1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/reconform/reconform/harness/internal/base/api/v1alpha1"
	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/base/manifest"
	"github.com/reconform/reconform/harness/internal/engine/driver"
	"github.com/reconform/reconform/harness/internal/kuttl/steps"
	"github.com/reconform/reconform/harness/internal/observe/gate"
	"github.com/reconform/reconform/harness/internal/observe/trace"
	"github.com/reconform/reconform/harness/internal/sandbox"
	"github.com/reconform/reconform/harness/internal/sandbox/objects"
	"github.com/reconform/reconform/reports"
)

// Case is a driver.Driver.
type Case struct {
	// Dir is the case's absolute path.
	Dir string
	// Timeout is per step.
	Timeout time.Duration
	// CleanUp lets kuttl delete what the case has created.
	CleanUp bool
	// BackToBack applies a step's objects without waiting for the subject in between, and lets the step's first check wait
	// for its asserts. That is quicker, but the subject's writes then differ more from run to run.
	BackToBack bool
	// NoSubject keeps the sandbox's subject from being started.
	NoSubject bool

	// The rest are kuttl's own settings.
	RunLabels   labels.Set
	Vars        map[string]any
	As          string
	IgnoreFiles []string
}

// run is one run of a Case.
type run struct {
	Case
	sandbox  *sandbox.Sandbox
	observer driver.Observer
	steps    []steps.Step
	// hurry is nil in real time.
	hurry *hurry
	// kubeconfigs are the driver's, by variable.
	kubeconfigs map[string]string
	// mismatches are those of the step that failed, and problems what the observer found after the last step.
	mismatches, problems []string
	values               []reports.Value
	// latest is the last step that has begun, and endedEarly says that the observer wanted no more after it.
	latest     string
	endedEarly bool
	err        error
}

// Drive runs the case. kuttl gives the verdict on its steps.
func (c Case) Drive(ctx context.Context, s *sandbox.Sandbox, o driver.Observer) (*reports.Failure, error) {
	r := &run{Case: c, sandbox: s, observer: o}
	scratch := filepath.Join(s.Dir, "kuttl")
	if err := errors.Join(os.Mkdir(scratch, 0o700), r.load()); err != nil {
		return nil, err
	}
	spec := spec{Dir: c.Dir, RunLabels: c.RunLabels, Vars: c.Vars, As: c.As, Suite: kuttlapi.TestSuite{
		Namespace: s.Namespace, SkipDelete: !c.CleanUp, IgnoreFiles: c.IgnoreFiles, Timeout: int(math.Ceil(c.Timeout.Seconds())),
		Suppress: []string{"events"}, // A failure's timeline has them.
	}}
	if c.BackToBack {
		applier := s.Host.Bystander("kuttl")
		defer s.Host.Credentials.Revoke(applier.Token)
		spec.ApplyToken = applier.Token
	}
	if timing := o.Timing(); timing.Mode != driver.RealTime {
		r.hurry = &hurry{Timing: timing, sandbox: s, holds: timing.Mode == driver.FastForward && !MovesClock(r.steps)}
		r.pace(steps.Step{})
		spec.ReportsPauses = true
	}
	ctx, abort := context.WithCancel(ctx)
	defer abort()
	abortOn := func(err error) {
		if err != nil {
			r.err = err
			abort()
		}
	}
	spec.Reusable = !c.CleanUp && !slices.ContainsFunc(r.steps, runsCommands)
	result, err := runChild(ctx, childOptions{
		spec: spec, host: s.Host, scratch: scratch, env: r.kubeconfigs, hurry: r.hurry, onLine: o.Logged,
		onSetUp:   func() bool { abortOn(r.startSubject(ctx)); return ctx.Err() == nil },
		onStep:    func(name string) { abortOn(r.beginStep(ctx, name)) },
		onCleanup: func(result result) { abortOn(r.beforeCleanup(ctx, result)) },
		isOver:    func() bool { return r.endedEarly },
	})
	if err = cmp.Or(r.err, err); err != nil {
		return nil, err
	}
	return r.failure(result), nil
}

func (r *run) load() (err error) {
	s := r.sandbox
	if r.kubeconfigs, err = s.Driver.Kubeconfigs(s.Dir); err != nil {
		return err
	}
	loaded, err := steps.Load(r.Dir, steps.Options{Namespace: s.Namespace, Env: r.kubeconfigs, Vars: r.Vars, RunLabels: r.RunLabels, IgnoreFiles: r.IgnoreFiles})
	if err != nil {
		return err
	}
	if r.steps = loaded.Steps; len(r.steps) == 0 {
		return fmt.Errorf("%s has no steps that kuttl would run; `reconform lint` tells why", r.Dir)
	}
	for _, step := range r.steps {
		s.Redactor.Keep(step.Files...)
		for _, object := range slices.Concat(step.Apply, step.Assert, step.Errors) {
			s.Redactor.Keep(object.File, object.GetName())
			s.Redactor.KeepKinds(object.GetKind())
			var secret corev1.Secret
			if object.GetKind() == "Secret" && runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &secret) == nil {
				s.Host.AddSecret(&secret)
			}
		}
	}
	return nil
}

// applies reports whether any step applies a harness object of one of some kinds.
func applies(all []steps.Step, kinds ...string) bool {
	return slices.ContainsFunc(all, func(step steps.Step) bool {
		return slices.ContainsFunc(step.Apply, func(o manifest.Object) bool {
			return o.GroupVersionKind().Group == v1alpha1.Group && slices.Contains(kinds, o.GetKind())
		})
	})
}

// MovesClock reports whether a case has a harness object that lets time pass, and so needs the control plane to itself.
func MovesClock(all []steps.Step) bool { return applies(all, "Check", "Clock", "Replay") }

// pace tells the hurry, if there is one, that kuttl stands before a step.
func (r *run) pace(step steps.Step) {
	if r.hurry == nil {
		return
	}
	timeout := r.Timeout
	if step.TestAssert != nil && step.TestAssert.Timeout > 0 {
		timeout = time.Duration(step.TestAssert.Timeout) * time.Second
	}
	isOurs := step.Kubeconfig == "" || slices.Contains(slices.Collect(maps.Values(r.kubeconfigs)), step.Kubeconfig)
	r.hurry.beginStep(timeout, !isOurs)
}

// startSubject starts the sandbox's subject, unless the case does so itself. It is called once kuttl
// has created the namespace, because kuttl deletes only a namespace that it has created.
func (r *run) startSubject(ctx context.Context) error {
	s := r.sandbox
	if s.Subject == nil || r.NoSubject || applies(r.steps, "Controller") {
		return nil
	}
	if err := objects.Apply(ctx, s, "Controller", "subject", v1alpha1.ControllerSpec{}); err != nil {
		return err
	}
	s.AwaitReady(ctx)
	return s.Err()
}

func (r *run) beginStep(ctx context.Context, name string) (err error) {
	step, _ := r.step(name)
	r.pace(step)
	objects.Of(r.sandbox).AwaitClocks(ctx)
	if r.endedEarly = r.latest != "" && !r.observer.Proceed(ctx, name); r.endedEarly {
		r.problems, err = r.observer.Finished(ctx)
		return err
	}
	r.latest = name
	r.sandbox.BeginStep(name, gate.Step{Goal: r.goal(step), ChecksAbsence: len(step.Errors) > 0})
	return nil
}

// beforeCleanup takes the last look at what the steps have left.
func (r *run) beforeCleanup(ctx context.Context, result result) (err error) {
	s := r.sandbox
	r.pace(steps.Step{})
	objects.Of(s).AwaitClocks(ctx)
	if result.failed {
		r.compare(ctx, result)
	} else {
		s.Gate.BeginStep(gate.Step{ChecksAbsence: true})
		// kuttl has not waited for the subject's answer to a last step with no asserts. Nor does it know of Invariants.
		last := r.steps[len(r.steps)-1]
		if len(last.Assert)+len(last.Errors) == 0 && last.TestAssert == nil || r.CleanUp && applies(r.steps, "Invariant") {
			s.AwaitQuiet(ctx, sandbox.Pace{Silence: limits.Time.Unchecked, Limit: limits.Time.Unchecked + limits.Time.Hold, SkipReadiness: true})
		}
		r.problems, err = r.observer.Finished(ctx)
		r.endedEarly = r.CleanUp && !r.observer.Proceed(ctx, trace.Cleanup)
	}
	if r.CleanUp && !r.endedEarly && ctx.Err() == nil {
		s.BeginStep(trace.Cleanup, gate.Step{})
	}
	return err
}
