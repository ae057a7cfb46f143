package runner

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/reconform/reconform/harness/internal/api/v1alpha1"
	"github.com/reconform/reconform/harness/internal/apiclient"
	"github.com/reconform/reconform/harness/internal/engine"
	"github.com/reconform/reconform/harness/internal/kongtap"
	"github.com/reconform/reconform/harness/internal/proc"
	"github.com/reconform/reconform/harness/internal/session"
	"github.com/reconform/reconform/harness/internal/steps"
	"github.com/reconform/reconform/reports"
)

const tidyLimit = 30 * time.Second

// Hooks let a caller take part in an attempt.
type Hooks struct {
	Disturber session.Disturber
	// Inspect is called when every step has passed, while the subjects still
	// run. What it returns fails the attempt.
	Inspect func(context.Context, *session.Session) (problem string, err error)

	working func()
}

// Outcome is the result of an attempt. At most one field is set; none means that it passed.
type Outcome struct {
	Failure *reports.Failure
	// Error is a fault of the harness, the environment or the scenario's files.
	Error string
	Skip  string
}

// attempt is one run of a Job.
type attempt struct {
	*Runner
	job     Job
	hooks   Hooks
	session *session.Session
	spec    engine.Spec
	steps   []steps.Step
	// kubeconfigs are the driver's, by variable.
	kubeconfigs map[string]string
	kuttlLog    proc.Log
	// mismatches are those of the step that failed.
	mismatches []string
}

// Attempt runs a job once, in a session of its own.
func (r *Runner) Attempt(ctx context.Context, job Job, hooks Hooks) Outcome {
	if job.Skip != "" {
		return Outcome{Skip: job.Skip}
	}
	if ctx.Err() != nil {
		return Outcome{Error: "not run: " + context.Cause(ctx).Error()}
	}
	if err := r.Env.Err(); err != nil {
		return Outcome{Error: "not run: " + strings.SplitN(err.Error(), ";", 2)[0]}
	}
	a := &attempt{Runner: r, job: job, hooks: hooks, spec: job.spec()}
	var err error
	a.session, err = r.Env.Open(session.Options{Namespace: a.spec.Suite.Namespace, Subject: job.Subject, Quiet: job.Quiet, Disturber: hooks.Disturber})
	if err != nil {
		return Outcome{Error: err.Error()}
	}
	defer a.tidy(ctx)

	failure, err := a.run(ctx)
	a.session.Stop()
	return a.conclude(ctx, failure, err)
}

func (j Job) spec() engine.Spec {
	spec := engine.Spec{}
	if j.Kuttl != nil {
		spec = *j.Kuttl
	} else {
		// The session is tidied from its trace, which is quicker and cannot hang on a finalizer.
		spec.Suite.SkipDelete, spec.Suite.Suppress = true, []string{"events"}
	}
	spec.Dir = j.Dir
	spec.Suite.Timeout = int(math.Ceil(j.Timeout.Seconds()))
	spec.Suite.Namespace = cmp.Or(spec.Suite.Namespace, "rc-"+strings.ToLower(rand.Text()[:8]))
	return spec
}

// run returns a failure, or an error that is not the subject's.
func (a *attempt) run(ctx context.Context) (*reports.Failure, error) {
	s := a.session
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.Context(), cancel)()

	scratch := filepath.Join(s.Dir, "kuttl")
	if err := errors.Join(os.Mkdir(scratch, 0o700), a.load()); err != nil {
		return nil, err
	}
	if a.needsController() {
		if err := a.startSubject(ctx); err != nil {
			return nil, err
		}
	}
	result, err := engine.Run(ctx, engine.Options{
		Spec: a.spec, Workspace: a.Env.Workspace, Scratch: scratch, Env: a.kubeconfigs, Assets: a.Env.Assets,
		OnFailed: func(result engine.Result) { a.compare(ctx, result) },
		OnStep: func(name string) {
			step, _ := a.step(name)
			s.BeginStep(name, len(step.Errors) > 0, a.goal(step))
		},
		OnLine: func(line string) {
			fmt.Fprintln(&a.kuttlLog, line)
			if a.hooks.working != nil {
				a.hooks.working()
			}
		},
	})
	if err != nil {
		return nil, err
	}
	if !result.Passed {
		return a.explain(result), nil
	}

	s.AwaitReady(ctx)
	problems, err := s.Unheeded(ctx)
	if err == nil && problems == nil && a.hooks.Inspect != nil {
		var problem string
		if problem, err = a.hooks.Inspect(ctx, s); problem != "" {
			problems = []string{problem}
		}
	}
	if err != nil || problems == nil {
		return nil, err
	}
	return &reports.Failure{Step: a.steps[len(a.steps)-1].Name, Message: strings.Join(problems, "\n")}, nil
}

func (a *attempt) load() (err error) {
	s := a.session
	if a.kubeconfigs, err = s.Driver.Kubeconfigs(s.Dir); err != nil {
		return err
	}
	loaded, err := steps.Load(a.job.Dir, steps.Options{
		Namespace: s.Namespace, Env: a.kubeconfigs, Vars: a.spec.Vars, RunLabels: a.spec.RunLabels, IgnoreFiles: a.spec.Suite.IgnoreFiles,
	})
	if err != nil {
		return err
	}
	if a.steps = loaded.Steps; len(a.steps) == 0 {
		return fmt.Errorf("%s has no steps that kuttl would run; `reconform lint` tells why", a.job.Dir)
	}
	for _, step := range a.steps {
		for _, object := range slices.Concat(step.Apply, step.Assert, step.Errors) {
			var secret corev1.Secret
			if object.GetKind() == "Secret" && runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &secret) == nil {
				s.AddSecret(&secret)
			}
		}
	}
	return nil
}

// needsController reports whether there is a subject that the scenario does not start itself.
func (a *attempt) needsController() bool {
	for _, step := range a.steps {
		for _, object := range step.Apply {
			if kind := object.GroupVersionKind(); kind.Group == v1alpha1.Group && kind.Kind == "Controller" {
				return false
			}
		}
	}
	return a.job.Subject != nil && !a.job.CRDOnly
}

func (a *attempt) startSubject(ctx context.Context) error {
	s := a.session
	client, err := s.Client("")
	if err != nil {
		return err
	}
	if err := client.Apply(ctx, apiclient.Namespace(s.Namespace), ""); err != nil {
		return err
	}
	if err := session.Apply(ctx, s, "Controller", "subject", v1alpha1.ControllerSpec{}); err != nil {
		return err
	}
	s.AwaitReady(ctx)
	return nil
}

// conclude weighs what the run gave against what became of the session and the environment.
func (a *attempt) conclude(ctx context.Context, failure *reports.Failure, err error) Outcome {
	s := a.session
	if subjectErr, ok := errors.AsType[*session.SubjectError](s.Err()); ok {
		failure, err = cmp.Or(failure, &reports.Failure{}), nil
		failure.Message = subjectErr.Message
	} else if errors.Is(s.Err(), kongtap.ErrFixedVersion) {
		return Outcome{Skip: s.Err().Error()}
	} else {
		err = cmp.Or(s.Err(), err)
	}
	if failure != nil || err != nil {
		err = cmp.Or(context.Cause(ctx), a.Env.Health(), err)
	}
	a.showVerbose()
	if err != nil {
		return Outcome{Error: s.Redactor.String(a.shorten(err.Error()))}
	}
	if failure != nil {
		a.complete(failure)
	}
	return Outcome{Failure: failure}
}

func (a *attempt) tidy(ctx context.Context) {
	s := a.session
	s.Close()
	if a.job.Kuttl == nil {
		ctx, cancel := context.WithTimeout(ctx, tidyLimit)
		defer cancel()
		s.Tidy(ctx)
		a.Env.DeleteNamespace(ctx, s.Namespace)
	}
}
