package objects

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/reconform/reconform/harness/internal/base/api/v1alpha1"
	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/reports"
)

// fault carries out a Fault object.
type fault struct {
	set  *Set
	name string

	mu          sync.Mutex
	spec        v1alpha1.FaultSpec
	namePattern *regexp.Regexp
	// matched counts since the spec last changed; fired counts from the beginning.
	matched, fired int32
	// lifted is nil while the fault is not in force.
	lifted chan struct{}
}

func newFault(s *Set, name string) (Handler[v1alpha1.FaultSpec, v1alpha1.FaultStatus], error) {
	return &fault{set: s, name: name}, nil
}

func (f *fault) Apply(_ context.Context, spec v1alpha1.FaultSpec) error {
	pattern, err := regexp.Compile("^(?:" + cmp.Or(spec.Match.Name, ".*") + ")$")
	if err != nil {
		return fmt.Errorf("match.name: %w", err)
	}
	if _, err := f.set.Host.Cluster(spec.Cluster); err != nil {
		return err
	}
	f.Remove()
	f.mu.Lock()
	defer f.mu.Unlock()
	f.spec, f.namePattern, f.matched, f.lifted = spec, pattern, 0, make(chan struct{})
	return nil
}

func (f *fault) matches(x *tap.Exchange, controller string) bool {
	m := f.spec.Match
	is := func(wanted, actual string) bool { return wanted == "" || wanted == actual }
	return f.lifted != nil && x.IsResourceRequest && x.Cluster == f.spec.Cluster && is(f.spec.Controller, controller) &&
		(len(m.Verbs) == 0 || slices.Contains(m.Verbs, x.Verb)) && is(m.Group, x.APIGroup) && is(m.Resource, x.Resource) &&
		is(m.Subresource, x.Subresource) && is(m.Namespace, x.Namespace) && f.namePattern.MatchString(x.Name)
}

// Intercept is given the requests of the subjects.
func (f *fault) Intercept(x *tap.Exchange) bool {
	s := f.set
	f.mu.Lock()
	spec, lifted, hit := f.spec, f.lifted, false
	if f.matches(x, x.Sender.Name) {
		f.matched++
		if hit = f.matched > spec.Skip && (spec.Times == 0 || f.matched <= spec.Skip+spec.Times); hit {
			f.fired++
		}
	}
	f.mu.Unlock()
	if !hit {
		return false
	}

	s.Trace.Note(reports.MomentFault, x.Sender.Name, "Fault %s: %s on %s %s", f.name, spec.Action, x.Verb, x.Ref())
	if spec.Times != 0 {
		s.Gate.NoteActivity() // A fault with no end would keep a retrying subject from ever being quiet.
	}
	switch spec.Action {
	case v1alpha1.Hold:
		select {
		case <-lifted:
			return false
		case <-x.Context().Done():
			x.Drop()
		}
	case v1alpha1.Drop:
		if x.IsWrite() {
			x.Fetch()
		}
		x.Drop()
	default:
		x.RefuseAs(int(spec.Status), metav1.StatusReason(spec.Reason), fmt.Sprintf("refused by the Fault %s", f.name))
	}
	return true
}

func (f *fault) Status(context.Context) (v1alpha1.FaultStatus, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return v1alpha1.FaultStatus{Fired: f.fired, HasFired: f.fired > 0}, nil
}

func (f *fault) Remove() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.lifted != nil {
		f.set.Gate.NoteInput()
		close(f.lifted)
		f.lifted = nil
	}
}

// Fired says how many requests the named Fault has hit.
func (s *Set) Fired(name string) int {
	for _, f := range Handlers[*fault](s) {
		if f.name == name {
			status, _ := f.Status(s.Context()) // It cannot fail.
			return int(status.Fired)
		}
	}
	return 0
}

// Lift ends the named Fault, and keeps its count.
func (s *Set) Lift(name string) {
	for _, o := range s.matching("faults", name) {
		o.remove()
	}
}
