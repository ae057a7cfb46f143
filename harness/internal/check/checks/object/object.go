// Package object lets a kuttl case run one of the checks.
package object

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/reconform/reconform/harness/internal/base/api/v1alpha1"
	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/check/checks"
	"github.com/reconform/reconform/harness/internal/check/checks/finding"
	"github.com/reconform/reconform/harness/internal/check/probe"
	"github.com/reconform/reconform/harness/internal/sandbox"
	"github.com/reconform/reconform/harness/internal/sandbox/objects"
)

// Kind is the harness object Check.
var Kind = objects.NewKind("Check", func(s *objects.Set, _ string) (objects.Handler[v1alpha1.CheckSpec, v1alpha1.CheckStatus], error) {
	return &object{sandbox: s.Sandbox, stop: func() {}}, nil
})

// object runs its check in the background, as kuttl gives the write of an object less time than a check may need.
type object struct {
	sandbox *sandbox.Sandbox
	stop    context.CancelFunc
	// status is set before done is closed.
	status v1alpha1.CheckStatus
	done   chan struct{}
}

func (o *object) Apply(ctx context.Context, spec v1alpha1.CheckSpec) error {
	var check checks.Check
	if spec.Name != "" {
		var err error
		if check, err = checks.Find(spec.Name); err != nil {
			return err
		}
	}
	instance := &unstructured.Unstructured{}
	instance.SetGroupVersionKind(schema.FromAPIVersionAndKind(spec.Object.APIVersion, spec.Object.Kind))
	instance.SetNamespace(spec.Object.Namespace)
	instance.SetName(spec.Object.Name)
	o.Remove()
	ctx, o.stop = context.WithCancel(ctx)
	p := probe.New(ctx, o.sandbox, instance, probe.Pace{
		Quiet: cmp.Or(spec.Quiet.Duration, limits.Time.ConfirmQuiet), Patience: cmp.Or(spec.Patience.Duration, limits.Time.ConfirmPatience),
	})
	if err := p.Err(); err != nil {
		return err
	}
	o.done = make(chan struct{})
	go func() {
		defer close(o.done)
		p.Settle()
		problems, err := check.Run(p, spec.Aspect)
		// To refuse an input is one way to mend what it led to.
		if errors.Is(err, probe.ErrDoesNotApply) && p.WasRefused() {
			err = nil
		}
		if o.status = statusOf(problems, err, spec.Cause); spec.Clear && o.status.Verdict == v1alpha1.Holds {
			probe.New(ctx, o.sandbox, instance, p.Pace).Clear()
		}
		o.status.Message = o.sandbox.Redactor.String(o.status.Message)
	}()
	return nil
}

// statusOf counts only the problems with the given cause, unless that is empty.
func statusOf(problems []finding.Problem, err error, cause string) v1alpha1.CheckStatus {
	status := v1alpha1.CheckStatus{Done: true, Verdict: v1alpha1.Holds}
	if err != nil {
		status.Verdict, status.Message = v1alpha1.Error, err.Error()
	}
	for _, problem := range problems {
		if cause == "" || problem.Cause == cause || slices.Contains(problem.Also, cause) {
			status.Verdict = v1alpha1.Violated
			status.Message += strings.Join(append([]string{problem.Summary}, problem.Details...), "\n") + "\n"
		}
	}
	status.Message = strings.TrimSpace(status.Message)
	return status
}

// Status waits until the check has ended.
func (o *object) Status(ctx context.Context) (v1alpha1.CheckStatus, error) {
	select {
	case <-o.done:
		return o.status, nil
	case <-ctx.Done():
		return v1alpha1.CheckStatus{}, context.Cause(ctx)
	}
}

func (o *object) Remove() {
	if o.stop(); o.done != nil {
		<-o.done
	}
}
