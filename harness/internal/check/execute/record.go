package execute

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/observe/diagnose"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/observe/trace"
	"github.com/reconform/reconform/harness/internal/sandbox"
	"github.com/reconform/reconform/harness/internal/sandbox/subject"
	"github.com/reconform/reconform/reports"
)

// Record is what came of a history, with a Frame for each step that has been taken.
type Record struct {
	// History has those steps.
	history.History
	Frames []*Frame
}

// First returns the Record of the first n steps.
func (r Record) First(n int) Record { return Record{r.History.First(n), r.Frames[:n:n]} }

// Before returns the Record without its last step.
func (r Record) Before() Record { return r.First(len(r.Frames) - 1) }

// Now is the Frame of the last step. It is empty if there is none.
func (r Record) Now() *Frame {
	if len(r.Frames) == 0 {
		return &Frame{}
	}
	return r.Frames[len(r.Frames)-1]
}

// IsPart reports whether the instance has got no children of its own, and only goes into those of its members.
func (r Record) IsPart() bool {
	if len(r.Members()) == 0 || r.Birth() < 0 {
		return false
	}
	born := r.Frames[r.Birth()]
	return len(born.OwnChildren()) == 0 && len(born.Entities) == 0
}

// HasRefused reports whether a companion could not be created before the instance was.
func (r Record) HasRefused(companion history.Name) bool {
	for i, step := range r.Steps[:max(0, r.Birth())] {
		if step.Is(history.Create, companion) && step.Owner == "" && r.Frames[i].Refusal != nil {
			return true
		}
	}
	return false
}

// HeldBeforeBirth is what the operator's dependency held just before the instance's creation.
func (r Record) HeldBeforeBirth() map[snapshot.Key]snapshot.Fields {
	if r.Birth() <= 0 {
		return nil
	}
	return r.Frames[r.Birth()-1].Held
}

// Frame is what could be seen after one step.
type Frame struct {
	// Writes are all that were made since the history began. Those from index Start on belong to this step.
	Writes []trace.Write
	Start  int
	// Began is when the step began, by the clock of the writes. Wall is the operator's wall time at the look.
	Began, Wall time.Time
	// Refusal is set if the apiserver or a webhook has refused the step's write, or if its target was not there.
	Refusal error
	// Target is the object on which the step has acted.
	Target tap.Ref
	// Deprecated is the schema of the version in which the step has rewritten it, if that version is deprecated.
	Deprecated *apiextensionsv1.JSONSchemaProps

	// Named has the history's own objects that exist. Products has what the operator has created, and the older objects that it has changed.
	Named    map[history.Name]snapshot.Object
	Products []Product
	// UsesPods says that the operator watches or lists Pods. Only then are Pods filled in, with those that Kubernetes has made for workloads.
	UsesPods bool
	Pods     []Product
	// Unmet has what the products' Pods need, and the cluster lacks.
	Unmet []Need
	// State has the instance, its products and what the operator's dependency holds. It is nil if they could not be read.
	State *snapshot.State
	// Held is what the dependency holds. Entities are those of them that are new, or have changed, since before the instance's creation.
	Held     map[snapshot.Key]snapshot.Fields
	Entities []snapshot.Key
	// Complaints are the errors that the operator has met or reported in this step, and that still stand.
	Complaints []diagnose.Complaint

	// Activity is what the operator was doing when the wait for it ended.
	Activity sandbox.Activity
	// Watched is for how long an operator that did not go quiet was then watched, from the write at index WatchedFrom on.
	Watched     time.Duration
	WatchedFrom int
	// Returned says that the operator had gone quiet, and has come back by itself.
	Returned bool
	// Retries has the shapes of the log lines that it has kept repeating after the last change, as it does when a reconcile fails each time.
	Retries sets.Set[string]
	// Failures has those of them that tell of an error, and that it has not stopped repeating, each as it last stood.
	Failures []string
	// Reaches are the Pods, Services and hosts that it has tried to reach in this step, and Misses the objects that it has not found.
	Reaches []string
	Misses  []tap.Ref
	// HasOperands says that some containers really run. OperandFailure says why one of those does not, or is not ready.
	HasOperands    bool
	OperandFailure string

	// Races are those that the detector has reported since the sandbox was opened, if the program has one.
	Races        []subject.Race
	DetectsRaces bool
	Panics       []subject.Panic
	// Recovered says that the operator has gone on with its work after the last of them.
	Recovered bool
	Exit      *subject.Error
	// StoppedWatching says that the operator watched the instance's kind when the history began, and no longer does.
	StoppedWatching bool
	// Denied lists the rules that it has lacked since the history began.
	Denied []reports.Permission
	// Fault says what an injected fault has done. It is empty unless its moment has come.
	Fault string
	// IsOlder says that the operator's older release runs.
	IsOlder bool
	// Log has the operator's last lines, and StepLog those of this step.
	Log, StepLog []string
}

// Product is an object of the operator's.
type Product struct {
	snapshot.Object
	Key snapshot.Key
	// Of is the instance that it belongs to: its owner or, if it has none, the one that the latest step before its creation was about.
	// It is empty for what the operator makes whether or not there is an instance.
	Of history.Name
	// Shared says that it belongs to one of the instance's members, or may. Of is then the instance too.
	Shared bool
}

// AsChild names the product for a step.
func (p Product) AsChild() history.Child {
	return history.Child{Kind: p.Content.GetKind(), Name: p.Key.Name}
}

// Instance is the live instance, or nil.
func (f *Frame) Instance() *unstructured.Unstructured { return f.Named[history.Instance].Content }

// InstanceKey finds the instance in the State.
func (f *Frame) InstanceKey() snapshot.Key { return f.State.KeyOf(f.Named[history.Instance].Ref, "") }

// Children returns the products that have been created for an instance.
func (f *Frame) Children(of history.Name) []Product {
	return slices.DeleteFunc(slices.Clone(f.Products), func(p Product) bool { return !p.Created || p.Of != of })
}

// Product finds one by its reference.
func (f *Frame) Product(ref tap.Ref) (_ Product, found bool) {
	if i := slices.IndexFunc(f.Products, func(p Product) bool { return p.Unversioned() == ref.Unversioned() }); i >= 0 {
		return f.Products[i], true
	}
	return Product{}, false
}

// OwnChildren returns the instance's children that are not shared.
func (f *Frame) OwnChildren() []Product {
	return slices.DeleteFunc(f.Children(history.Instance), func(p Product) bool { return p.Shared })
}

// HasMade reports whether the instance has children, or has made the operator's dependency hold something.
func (f *Frame) HasMade() bool { return len(f.Children(history.Instance)) > 0 || len(f.Entities) > 0 }

// IsBlocked reports whether the dependency has rejected the outcome of this step, and so still holds that of an earlier one.
func (f *Frame) IsBlocked() bool { return f.State != nil && f.State.Blocked }

// StepWrites returns the writes of this step.
func (f *Frame) StepWrites() []trace.Write { return f.Writes[f.Start:] }

// Crashed reports whether the operator's work in this step has ended in a panic or an exit.
func (f *Frame) Crashed() bool { return f.Exit != nil || len(f.Panics) > 0 && !f.Recovered }

// IsClaim reports whether an object is a PersistentVolumeClaim.
func IsClaim(ref tap.Ref) bool {
	return ref.Resource.GroupResource() == corev1.Resource("persistentvolumeclaims")
}
