// Package history drives a sandbox with a short list of writes and checks, and writes such a list as a kuttl case.
package history

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/harness/internal/base/apiclient"
	"github.com/reconform/reconform/harness/internal/check/checks"
	"github.com/reconform/reconform/harness/internal/check/checks/finding"
	"github.com/reconform/reconform/harness/internal/check/probe"
	"github.com/reconform/reconform/harness/internal/engine/driver"
	"github.com/reconform/reconform/harness/internal/observe/gate"
	"github.com/reconform/reconform/harness/internal/observe/trace"
	"github.com/reconform/reconform/harness/internal/sandbox"
	"github.com/reconform/reconform/reports"
)

// Verb is what a Step does to the instance.
type Verb int

// The verbs.
const (
	Create Verb = iota
	Update
	Delete
	Check
)

// Step is one step of a History.
type Step struct {
	Verb Verb
	// Object is the whole instance, for Create and Update.
	Object *unstructured.Unstructured
	// Check and Aspect are for Check.
	Check  checks.Check
	Aspect string
}

// History is what happens to one instance. Its first step creates it. Its objects must not be changed.
type History struct {
	// Companions are created first. An object that names no namespace goes into the sandbox's.
	Companions []*unstructured.Unstructured
	Steps      []Step
}

// Instance is the object as it is created.
func (h History) Instance() *unstructured.Unstructured { return h.Steps[0].Object }

// With returns a History that has further steps.
func (h History) With(steps ...Step) History {
	h.Steps = slices.Concat(h.Steps, steps)
	return h
}

// Suspicion is a problem, with a History whose last step is the check that found it.
type Suspicion struct {
	finding.Problem
	History History
	// Log is the operator's last lines.
	Log []string
}

// Run is a driver.Driver for one run of a History. Drive fills in its results.
type Run struct {
	History
	Pace probe.Pace
	// Memory is as in a probe. What the history creates is added to it.
	Memory *probe.Memory
	// Children is how many the creation is expected to make. Without that, a slow operator would pass any check that looks at them.
	Children int
	// Passive are checks to ask after each step.
	Passive []checks.Check
	// Hasty does not wait for an operator that only repeats what has failed.
	Hasty bool
	// Restart gives the history an operator that remembers no earlier one.
	Restart bool

	Suspicions []Suspicion
	// Judged names the checks that have come to a verdict, and Skipped says why others have not.
	Judged  sets.Set[string]
	Skipped map[string]string
	// Refusal is set if the instance could not be created.
	Refusal error
	// Created is what came of its creation, and Writes are all that were made until then.
	Created probe.Outcome
	Writes  []trace.Write
}

// Drive goes on until a write is refused, or the operator has panicked or is in a loop. It gives no verdict of its own.
func (r *Run) Drive(ctx context.Context, s *sandbox.Sandbox, _ driver.Observer) (*reports.Failure, error) {
	r.Judged, r.Skipped = sets.New[string](), map[string]string{}
	s.Gate.BeginStep(gate.Step{IgnoresRetries: r.Hasty})
	var previous, written *unstructured.Unstructured
	newProbe := func(ctx context.Context) *probe.Probe {
		p := probe.New(ctx, s, r.Instance(), r.Pace)
		if p.Memory = r.Memory; p.Memory != nil {
			p.Assume(previous, written)
		}
		return p
	}
	setUp := newProbe(ctx)
	if r.Restart {
		setUp.Restart()
		s.AwaitReady(ctx)
	}
	setUp.Provide(apiclient.Namespace(s.Namespace))
	r.Companions = setUp.Provide(r.Companions...)
	for i, step := range r.Steps {
		p, before := newProbe(ctx), s.Trace.Len()
		switch step.Verb {
		case Create:
			p.Create(step.Object)
			p.AwaitChildren(r.Children)
		case Update:
			p.Update(written, step.Object)
		case Delete:
			p.Clear()
		case Check:
			r.judge(p, step, r.Steps[:i])
		}
		if step.Object != nil {
			previous, written = written, step.Object
			p.Settle()
		}
		refusal, refused := errors.AsType[*probe.RefusedError](p.Err())
		if i == 0 && refused {
			r.Refusal = refusal.Err
		} else if i == 0 && p.Err() == nil {
			r.remember(newProbe(ctx))
		}
		// An exit ends ctx, and has to be judged all the same.
		if stop := r.judgePassively(func() *probe.Probe { return newProbe(ctx) }, r.Steps[:i+1]); stop || ctx.Err() != nil || refused && step.Verb != Check {
			break
		} else if err := p.Err(); err != nil && !refused && !errors.Is(err, probe.ErrDoesNotApply) {
			return nil, err
		} else if err != nil && p.Sandbox.Trace.Len() > before {
			break // The check has given up halfway, so the instance may be in any state.
		}
	}
	return nil, nil
}

func (r *Run) remember(p *probe.Probe) {
	r.Created, r.Writes = p.Outcome(), p.Sandbox.Trace.Writes()
	if input := p.Current(); r.Memory != nil && p.Err() == nil {
		r.Memory.Add(input, r.Created)
	}
}

// judgePassively reports whether the operator is in no state to go on.
func (r *Run) judgePassively(newProbe func() *probe.Probe, done []Step) (stop bool) {
	injured := slices.ContainsFunc(done, func(s Step) bool { return s.Check.Name == "faults" })
	for _, check := range r.Passive {
		// An operator that is shown an old status cannot know when a condition last changed.
		if injured && check.Name == "status" {
			continue
		}
		for _, problem := range r.judge(newProbe(), Step{Verb: Check, Check: check}, done) {
			stop = stop || problem.Level == reports.Bug && (check.Name == "panic" || check.Name == "settles")
		}
		if stop {
			break
		}
	}
	return stop
}

func (r *Run) judge(p *probe.Probe, step Step, done []Step) []finding.Problem {
	problems, err := step.Check.Run(p, step.Aspect)
	if err == nil {
		r.Judged.Insert(step.Check.Name)
	} else if why, ok := strings.CutPrefix(err.Error(), probe.ErrDoesNotApply.Error()+": "); ok {
		r.Skipped[step.Check.Name] = why
	}
	// An earlier check leaves the instance as it has found it, so only a passive one can owe anything to it.
	// One with no aspects has only compared, if Memory has spared it the creations.
	done = slices.DeleteFunc(slices.Clone(done), func(s Step) bool {
		return s.Verb == Check && (!step.Check.Passive || s.Check.Aspects == nil && r.Memory != nil)
	})
	redact := func(lines []string) (clean []string) {
		for _, line := range lines {
			clean = append(clean, padding.ReplaceAllString(p.Sandbox.Redactor.String(line), "xxx…"))
		}
		return clean
	}
	for _, problem := range problems {
		if !slices.ContainsFunc(r.Suspicions, func(s Suspicion) bool { return s.Check == problem.Check && s.Cause == problem.Cause }) {
			step.Aspect, problem.Details = problem.Aspect, redact(problem.Details)
			r.Suspicions = append(r.Suspicions, Suspicion{problem, History{r.Companions, done}.With(step), redact(p.Sandbox.Log(logLines))})
		}
	}
	return problems
}

const logLines = 30

// padding matches what makes a name as long as it may be.
var padding = regexp.MustCompile(`x{20,}`)
