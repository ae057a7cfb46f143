package execute

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/harness/internal/base/api/v1alpha1"
	"github.com/reconform/reconform/harness/internal/base/clock"
	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/observe/diagnose"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/observe/trace"
	"github.com/reconform/reconform/harness/internal/sandbox"
	"github.com/reconform/reconform/harness/internal/sandbox/subject"
	"github.com/reconform/reconform/reports"
)

const logLines = 30

// isChild is true of what the operator has created, and of the claims that Kubernetes has created for its workloads.
func isChild(e trace.Entry) bool {
	return e.Created && (e.Creator == tap.Subject || e.Creator == tap.Bystander && IsClaim(e.Ref))
}

// observe fills in what can be seen now. After the operator's exit, that is only what the process has left.
func (x *Executor) observe(ctx context.Context, f *Frame) error {
	x.progress = x.sandbox.Gate.Progress()
	f.Writes = x.sandbox.Trace.Since(x.first)
	f.Began, f.Wall = x.stepBegan, clock.Wall{Clock: x.sandbox.Clock}.Now()
	err := x.observeObjects(ctx, f)
	x.observeProcess(f)
	if x.sandbox.Trace.Dropped() > 0 && f.Activity == sandbox.Quiet {
		return errors.New("the operator has made more writes than the trace keeps")
	}
	return err
}

func (x *Executor) observeProcess(f *Frame) {
	f.Exit, _ = errors.AsType[*subject.Error](x.sandbox.Err())
	f.Panics, f.Log, f.IsOlder = x.operator.Panics(x.stepBegan), x.sandbox.Log(logLines), x.isOlder
	f.StepLog, f.Races, f.DetectsRaces = x.operator.LogSince(x.stepBegan), x.operator.Races(x.sandbox.Trace.Started), x.operator.DetectsRaces
	for _, logged := range f.Panics {
		x.sandbox.Redactor.KeepPathsIn(fmt.Sprint(logged.Diagnose().Frames))
	}
	f.Returned = f.Activity != sandbox.Quiet || x.countSigns() > x.signs
	f.Reaches, f.Misses = nil, nil
	f.HasOperands, f.OperandFailure = x.sandbox.HasOperands(), x.sandbox.OperandFailure()
	var lastWork, lastChange time.Time
	for _, w := range f.StepWrites() {
		if w.BySubject() && !w.IsEvent() {
			lastWork = w.Time
		}
		if w.Changed && !w.IsEvent() {
			lastChange = w.Time
		}
	}
	for _, reach := range x.operator.Reaches(x.stepBegan) {
		f.Reaches, lastWork = append(f.Reaches, reach.Target), later(lastWork, reach.Time)
	}
	for _, child := range f.Products {
		if child.Is("pods") && x.operator.WatchesPod(child.Ref) {
			f.Reaches = append(f.Reaches, "the result of a Pod that it has started")
		}
	}
	f.Recovered = len(f.Panics) > 0 && lastWork.After(f.Panics[len(f.Panics)-1].Time)
	f.Retries, f.Failures = x.retriesSince(later(lastChange, x.stepBegan))
	for _, miss := range x.operator.Misses(x.stepBegan) {
		f.Misses = append(f.Misses, miss.Ref)
	}
	f.Denied = slices.DeleteFunc(x.sandbox.Denied(), func(p reports.Permission) bool {
		return slices.ContainsFunc(x.deniedBefore, func(old reports.Permission) bool { return reflect.DeepEqual(old, p) })
	})
	if x.fault != nil {
		f.Fault = strings.Replace(x.fault.Describe(), "subject", "operator", 1)
	}
	resource := x.refs[history.Instance].Resource.GroupResource()
	f.StoppedWatching = x.wasWatching && f.Exit == nil && x.fault == nil && x.trouble == nil && !x.operator.Watches.IsOpen(resource)
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// The events of the last change may bring two more reconciles at once. More, and later ones, are requeues.
const (
	eventPasses = 2
	eventLag    = 100 * time.Millisecond
)

func (x *Executor) retriesSince(lastChange time.Time) (_ sets.Set[string], failures []string) {
	// Where operands run, each step is watched for long enough to see an operator that merely polls repeat itself.
	mayPoll := x.sandbox.HasOperands()
	counts, retries := map[string]int{}, sets.New[string]()
	for _, line := range x.operator.LogSince(lastChange) {
		counts[diagnose.LineShape(line)]++
	}
	for _, line := range x.operator.LogSince(lastChange.Add(eventLag)) {
		if shape := diagnose.LineShape(line); counts[shape] > eventPasses && !diagnose.IsOfServer(line) && (!mayPoll || diagnose.TellsOfError(line)) {
			retries.Insert(shape)
		}
	}
	// A back-off doubles, so retries that go on have one in the second half of any time.
	recent, seen := x.operator.LogSince(lastChange.Add(x.sandbox.Clock.Now().Sub(lastChange)/2)), sets.New[string]()
	for _, line := range slices.Backward(recent) {
		if shape := diagnose.LineShape(line); retries.Has(shape) && !seen.Has(shape) && diagnose.TellsOfError(line) {
			seen.Insert(shape)
			failures = append(failures, line)
		}
	}
	return retries, failures
}

// reads reports whether the operator lists or watches a resource of the core group.
func (x *Executor) reads(resource string) bool {
	_, reads := x.operator.Summary.Lists()
	return slices.ContainsFunc(reads, func(r v1alpha1.SubjectWatch) bool { return r.Group == "" && r.Resource == resource })
}

func (x *Executor) observeObjects(ctx context.Context, f *Frame) error {
	names := map[tap.Ref]history.Name{}
	for name, ref := range x.refs {
		names[ref.Unversioned()] = name
	}
	read := x.sandbox.Read
	if x.SparesRequests {
		read = x.sandbox.Recall
	}
	// The operator may make an object in the place of a companion that has gone.
	nameOf := func(e trace.Entry) history.Name {
		if isChild(e) {
			return ""
		}
		return names[e.Unversioned()]
	}
	f.UsesPods = x.reads("pods")
	isPod := func(e trace.Entry) bool { return f.UsesPods && e.Created && e.Creator == tap.Bystander && e.Is("pods") }
	objects, err := read(ctx, slices.DeleteFunc(x.sandbox.Trace.Inventory.Entries(), func(e trace.Entry) bool {
		if name := nameOf(e); name != "" {
			return !name.IsInstance() && !name.IsMember()
		}
		return !isChild(e) && !isPod(e) && (e.Created || !e.Tested)
	}))
	// A wait that was cut short has not seen the operator finish.
	err = cmp.Or(err, context.Cause(ctx))
	f.Named, f.Products, f.Pods = map[history.Name]snapshot.Object{}, nil, nil
	keys := snapshot.New(x.sandbox.Namespace, nil)
	for _, o := range objects {
		product := Product{Object: o, Key: keys.KeyOf(o.Ref, o.Content.GetGenerateName())}
		switch name := nameOf(o.Entry); {
		case name != "":
			f.Named[name] = o
		case isPod(o.Entry):
			f.Pods = append(f.Pods, product)
		default:
			f.Products = append(f.Products, product)
		}
	}
	attribute(x.record)
	if err == nil {
		f.Unmet, err = x.unmetNeeds(ctx, f.Products)
	}

	var own []snapshot.Object
	complaints := diagnose.ComplaintsIn(f.StepWrites())
	if instance, exists := f.Named[history.Instance]; exists {
		own = append(own, instance)
		complaints.Object(instance.Content)
	}
	for _, p := range f.Products {
		if p.Of == history.Instance {
			own = append(own, p.Object)
		}
	}
	f.State = nil
	if err == nil {
		f.State = snapshot.New(x.sandbox.Namespace, own)
		err = x.observeDependency(f)
	}
	// A child's conditions are the doing of Kubernetes, although the operator's write has carried them along.
	f.Complaints = slices.DeleteFunc(complaints.Ranked(), func(c diagnose.Complaint) bool {
		isStatus := c.Source == diagnose.BadCondition || c.Source == diagnose.BadStatus
		return isStatus && (f.Instance() == nil || c.Kind != f.Instance().GetKind() || c.Name != f.Instance().GetName())
	})
	return err
}
