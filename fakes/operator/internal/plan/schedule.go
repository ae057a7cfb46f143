package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

const (
	deploy  = "deploy"
	update  = "update"
	upgrade = "upgrade"
)

// Due returns the run that the Instance's spec calls for, or nil if the one last
// started still stands. It compares states and needs no record of the changes
// between them, so it needs no admission webhook either.
//
// A new version or new parameters take over from a run in progress, which is what
// makes a rollback possible. A plan asked for by name waits its turn.
func (i *Instance) Due(version *OperatorVersion) *Run {
	run := &Run{UID: fmt.Sprintf("%s-%d", i.UID, i.Generation), Spec: i.Spec}
	started, applied := i.Status.LastStarted, i.Status.LastApplied
	request := i.Spec.PlanExecution
	// A run for another cause leaves a new request open.
	run.Spec.PlanExecution = Request{}
	if started != nil {
		run.Spec.PlanExecution = started.Spec.PlanExecution
	}

	switch {
	case started != nil && i.Spec.rendersAs(started.Spec):
		if request.PlanName == "" || request == started.Spec.PlanExecution || !i.Current().State.Final() {
			return nil
		}
		return &Run{Plan: request.PlanName, UID: cmp.Or(request.UID, run.UID+"-requested"), Spec: i.Spec, Requested: true}
	case started == nil || applied == nil:
		run.Plan = deploy
	case i.Spec.OperatorVersion != started.Spec.OperatorVersion || i.Spec.OperatorVersion != applied.Spec.OperatorVersion:
		run.Plan = version.firstPlan(upgrade, update)
	default:
		run.Plan = version.triggeredBy(i.Spec.Parameters, started.Spec.Parameters, applied.Spec.Parameters)
	}
	return run
}

// Start makes run the current one.
func (i *Instance) Start(run *Run) {
	if old := i.Current(); old.State == InProgress {
		old.State, old.Message = FatalError, "given up for the plan "+run.Plan
		i.Status.PlanStatus[old.Name] = old
	}
	i.Status.LastStarted = run
	i.Record(Status{Progress: Progress{Name: run.Plan, State: InProgress}, UID: run.UID})
}

// Current returns the status of the run last started.
func (i *Instance) Current() Status {
	if i.Status.LastStarted == nil {
		return Status{}
	}
	return i.Status.PlanStatus[i.Status.LastStarted.Plan]
}

// Record stores the status of the run last started.
func (i *Instance) Record(status Status) {
	run := i.Status.LastStarted
	if i.Status.PlanStatus == nil {
		i.Status.PlanStatus = map[string]Status{}
	}
	i.Status.PlanStatus[run.Plan] = status
	// A plan such as a backup, asked for by name, says nothing of the other objects.
	aside := run.Requested && !slices.Contains([]string{deploy, update, upgrade}, run.Plan)
	if status.State == Complete && !aside {
		i.Status.LastApplied = run
	}
}

func (s InstanceSpec) rendersAs(other InstanceSpec) bool {
	return s.OperatorVersion == other.OperatorVersion && maps.Equal(s.Parameters, other.Parameters)
}

// triggeredBy returns the plan for the parameters that differ from any of the
// earlier sets. If they name different triggers, that is the general plan.
func (v *OperatorVersion) triggeredBy(now map[string]string, earlier ...map[string]string) string {
	var triggers []string
	for _, p := range v.Spec.Parameters {
		changed := slices.ContainsFunc(earlier, func(then map[string]string) bool { return p.value(then) != p.value(now) })
		if changed && !slices.Contains(triggers, p.Trigger) {
			triggers = append(triggers, p.Trigger)
		}
	}
	if len(triggers) == 1 && triggers[0] != "" {
		return triggers[0]
	}
	return v.firstPlan(update)
}

// firstPlan returns the first of names that the version has, or else deploy.
func (v *OperatorVersion) firstPlan(names ...string) string {
	for _, name := range names {
		if _, ok := v.Spec.Plans[name]; ok {
			return name
		}
	}
	return deploy
}

func (p Parameter) value(set map[string]string) string {
	if value, ok := set[p.Name]; ok {
		return value
	}
	return p.Default
}
