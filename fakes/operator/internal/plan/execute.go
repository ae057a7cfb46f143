package plan

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// Reasons of a Fatal error.
const (
	ReasonInvalidPlan = "InvalidPlan"
	// ReasonRendering covers all that keeps a template from becoming a patch.
	ReasonRendering = "TaskRenderingError"
	ReasonRejected  = "TaskRejected"
	ReasonFailed    = "WorkloadFailed"
)

// Fatal is an error that another attempt would meet again.
type Fatal struct {
	Reason string
	Err    error
}

func (f *Fatal) Error() string { return f.Err.Error() }
func (f *Fatal) Unwrap() error { return f.Err }

// StepFunc applies the objects of a step, and reports whether all are healthy.
type StepFunc func(scope Scope, objects []*unstructured.Unstructured) (bool, error)

// Advance takes the run last started as far as it can go now, and returns its new
// status. Complete steps are not run again. The error is a *Fatal if the run has
// failed; any other calls for a retry.
func (i *Instance) Advance(version *OperatorVersion, do StepFunc) (Status, error) {
	run := i.Status.LastStarted
	plan := version.Spec.Plans[run.Plan]
	status := outline(run, plan, i.Current())
	if err := i.check(version, run); err != nil {
		status.State, status.Message = FatalError, err.Error()
		return status, &Fatal{ReasonInvalidPlan, err}
	}

	// Everything is rendered before anything is applied, so that a broken template
	// changes nothing, even in a late step.
	scope := version.Scope(i, run)
	objects := make([][][]*unstructured.Unstructured, len(plan.Phases))
	for p, phase := range plan.Phases {
		for s, step := range phase.Steps {
			rendered, err := version.Render(step, scope.In(phase, step))
			if err != nil {
				status.fail(p, s, err)
				return status, &Fatal{ReasonRendering, err}
			}
			objects[p] = append(objects[p], rendered)
		}
	}

	var retries error
	status.State = Complete
	for p, phase := range plan.Phases {
		phaseStatus := &status.Phases[p]
		phaseStatus.State = Complete
		for s, step := range phase.Steps {
			stepStatus := &phaseStatus.Steps[s]
			if stepStatus.State == Complete {
				continue
			}
			healthy, err := do(scope.In(phase, step), objects[p][s])
			if _, fatal := errors.AsType[*Fatal](err); fatal {
				status.fail(p, s, err)
				return status, err
			}
			switch {
			case err != nil:
				stepStatus.State, stepStatus.Message = Error, "will be retried: "+err.Error()
				retries = errors.Join(retries, err)
			case healthy:
				stepStatus.State, stepStatus.Message = Complete, ""
				continue
			default:
				stepStatus.State, stepStatus.Message = InProgress, ""
			}
			status.State, phaseStatus.State = InProgress, InProgress
			if phase.Strategy != Parallel {
				break
			}
		}
		if phaseStatus.State != Complete && plan.Strategy != Parallel {
			break
		}
	}
	return status, retries
}

// check refuses a plan or a parameter that the version does not have. A parameter
// that was applied before is a leftover of an older version, and no mistake.
func (i *Instance) check(version *OperatorVersion, run *Run) error {
	if _, ok := version.Spec.Plans[run.Plan]; !ok {
		return fmt.Errorf("OperatorVersion %s has no plan %q", version.Name, run.Plan)
	}
	unknown := maps.Clone(run.Spec.Parameters)
	for _, p := range version.Spec.Parameters {
		delete(unknown, p.Name)
	}
	if applied := i.Status.LastApplied; applied != nil {
		for name := range applied.Spec.Parameters {
			delete(unknown, name)
		}
	}
	if len(unknown) > 0 {
		return fmt.Errorf("OperatorVersion %s has no parameters %q", version.Name, slices.Sorted(maps.Keys(unknown)))
	}
	return nil
}

// outline returns a status with the plan's phases and steps, and their progress so
// far. It matches them by name, since a version can be edited while it runs.
func outline(run *Run, plan Plan, old Status) Status {
	type place struct{ phase, step string }
	known := map[place]Progress{}
	for _, phase := range old.Phases {
		known[place{phase: phase.Name}] = phase.Progress
		for _, step := range phase.Steps {
			known[place{phase.Name, step.Name}] = step
		}
	}
	progress := func(at place, name string) Progress {
		if p, ok := known[at]; ok {
			return p
		}
		return Progress{Name: name, State: Pending}
	}

	status := Status{Progress: Progress{Name: run.Plan, State: InProgress}, UID: run.UID}
	for _, phase := range plan.Phases {
		phaseStatus := PhaseStatus{Progress: progress(place{phase: phase.Name}, phase.Name)}
		for _, step := range phase.Steps {
			phaseStatus.Steps = append(phaseStatus.Steps, progress(place{phase.Name, step.Name}, step.Name))
		}
		status.Phases = append(status.Phases, phaseStatus)
	}
	return status
}

func (s *Status) fail(phase, step int, err error) {
	s.State, s.Phases[phase].State = FatalError, FatalError
	failed := &s.Phases[phase].Steps[step]
	failed.State, failed.Message = FatalError, err.Error()
}
