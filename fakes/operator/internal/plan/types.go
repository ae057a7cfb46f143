// Package plan decides which plan an Instance is due, renders it and keeps its
// status. It never talks to a cluster.
package plan

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// OperatorVersion is one release of an application: its templates, and the plans
// that apply them.
type OperatorVersion struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              VersionSpec `json:"spec"`
}

// VersionSpec is the content of an OperatorVersion.
type VersionSpec struct {
	Operator   Reference         `json:"operator"`
	Version    string            `json:"version"`
	AppVersion string            `json:"appVersion"`
	Parameters []Parameter       `json:"parameters"`
	Templates  map[string]string `json:"templates"`
	Tasks      []Task            `json:"tasks"`
	Plans      map[string]Plan   `json:"plans"`
}

// Reference names an object in the same namespace.
type Reference struct {
	Name string `json:"name"`
}

// Parameter is a value that an Instance may set.
type Parameter struct {
	Name    string `json:"name"`
	Default string `json:"default"`
	// Trigger is the plan that a change runs.
	Trigger string `json:"trigger"`
}

// Task applies some templates. Its Kind must be "Apply".
type Task struct {
	Name string `json:"name"`
	Kind string `json:"kind"`
	Spec struct {
		Resources []string `json:"resources"`
	} `json:"spec"`
}

// Strategy says whether the parts of a plan or phase wait for each other.
type Strategy string

// Parallel parts do not wait. With any other strategy they do.
const Parallel Strategy = "parallel"

// Plan is a list of phases.
type Plan struct {
	Strategy Strategy `json:"strategy"`
	Phases   []Phase  `json:"phases"`
}

// Phase is a list of steps.
type Phase struct {
	Name     string   `json:"name"`
	Strategy Strategy `json:"strategy"`
	Steps    []Step   `json:"steps"`
}

// Step is complete when the objects of its tasks are applied and healthy.
type Step struct {
	Name  string   `json:"name"`
	Tasks []string `json:"tasks"`
}

// Instance is one installation of an OperatorVersion.
type Instance struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              InstanceSpec   `json:"spec"`
	Status            InstanceStatus `json:"status"`
}

// InstanceSpec is what the user asks for.
type InstanceSpec struct {
	OperatorVersion Reference         `json:"operatorVersion"`
	Parameters      map[string]string `json:"parameters,omitempty"`
	PlanExecution   Request           `json:"planExecution"`
}

// Request asks for a plan by name. A new UID asks again.
type Request struct {
	PlanName string `json:"planName,omitempty"`
	UID      string `json:"uid,omitempty"`
}

// InstanceStatus is all that the operator remembers of an Instance.
type InstanceStatus struct {
	PlanStatus map[string]Status  `json:"planStatus,omitempty"`
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// LastStarted is the run in progress, or else the latest one.
	LastStarted *Run `json:"lastStarted,omitempty"`
	// LastApplied is the latest run that brought the objects to its version and parameters.
	LastApplied *Run `json:"lastApplied,omitempty"`
}

// Run is one execution of a plan, with the spec that it was started for.
type Run struct {
	Plan string       `json:"plan"`
	UID  string       `json:"uid"`
	Spec InstanceSpec `json:"spec"`
	// Requested means that the plan was asked for by name.
	Requested bool `json:"requested,omitempty"`
}

// State is how far a plan, phase or step has come.
type State string

// Only a step is ever in Error, which is retried. FatalError is not.
const (
	Pending    State = "PENDING"
	InProgress State = "IN_PROGRESS"
	Complete   State = "COMPLETE"
	Error      State = "ERROR"
	FatalError State = "FATAL_ERROR"
)

// Final reports whether nothing follows this state.
func (s State) Final() bool { return s == Complete || s == FatalError }

// Progress is what the statuses of plans, phases and steps have in common.
type Progress struct {
	Name    string `json:"name"`
	State   State  `json:"status"`
	Message string `json:"message,omitempty"`
}

// Status is the status of a plan's latest run.
type Status struct {
	Progress `json:",inline"`
	UID      string        `json:"uid"`
	Phases   []PhaseStatus `json:"phases,omitempty"`
}

// PhaseStatus is the status of a phase.
type PhaseStatus struct {
	Progress `json:",inline"`
	Steps    []Progress `json:"steps,omitempty"`
}
