package pool

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/util/retry"

	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/observe/gate"
	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/observe/trace"
	"github.com/reconform/reconform/harness/internal/sandbox"
)

const pollInterval = 10 * time.Millisecond

// member is a plane, and the record of what has happened on it since it was last reset.
type member struct {
	Plane
	written trace.Inventory
	// originals maps the tap.Ref of each older object that a scenario has changed to the *unstructured.Unstructured that it was.
	originals sync.Map
	// spared has the namespaces that the next reset leaves in place.
	spared sets.Set[string]

	// death is why the plane has died, and retired says that it is out of use for good. The pool's lock guards both.
	death   error
	retired bool
}

func newMember(plane Plane) *member {
	m := &member{Plane: plane}
	plane.Main().Tap.Subscribe(func(x *tap.Exchange) {
		if x.IsHeartbeat() {
			return
		}
		if ref := x.Ref(); x.Sender.Role.IsScenario() && x.Verb != "create" && ref.Name != "" && !m.written.Created(ref) {
			if original, err := m.Direct(ref).Get(x.Context(), ref.Name, metav1.GetOptions{}); err == nil {
				m.originals.LoadOrStore(ref, original)
			}
		}
		x.Observe(tap.Observer{Answered: func(a *tap.Answer) { m.written.Add(trace.NewWrite(x, a)) }})
	})
	return m
}

// reset deletes all that has been created on the plane, restores what scenarios have changed, and leaves the subjects ready.
// A subject stays running unless something was taken from it by force, as it may remember that.
func (m *member) reset(ctx context.Context) error {
	if err := m.Err(); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, limits.Time.Tidy+limits.Time.Ready)
	defer cancel()
	// An apiserver whose etcd has died lets requests hang.
	defer context.AfterFunc(m.Context(), cancel)()
	if len(m.created()) > 0 {
		// A subject that has died of an object would die of it again, so it is started only once that has been deleted.
		failed := m.SharedErr() != nil
		forced, err := m.empty(ctx)
		if err != nil {
			return fmt.Errorf("clearing away an earlier run: %w", err)
		}
		for _, p := range m.Shared() {
			if forced && !failed {
				p.Crash(ctx)
			}
		}
	}
	if err := errors.Join(m.restore(ctx), m.Revive(ctx)); err != nil {
		return err
	}
	m.written.Keep(m.isSpared)
	return nil
}

// spare chooses the namespaces that the next run can reuse: those that hold only what Kubernetes puts into each.
func (m *member) spare(reuses func(*unstructured.Unstructured) bool) {
	m.spared = sets.New[string]()
	if reuses == nil {
		return
	}
	for _, e := range m.written.Entries() {
		isCandidate := e.Is("namespaces") && e.Created && e.Creator.IsScenario() && e.Latest() != nil
		if isCandidate && e.Latest().GetDeletionTimestamp() == nil && reuses(e.Latest()) {
			m.spared.Insert(e.Name)
		} else if e.Tested || e.Owners != nil {
			m.spared.Delete(e.Namespace)
		}
	}
}

func (m *member) isSpared(e trace.Entry) bool {
	return m.spared.Has(e.Namespace) || e.Is("namespaces") && m.spared.Has(e.Name)
}

// created lists what has been created and, as far as is known, still exists, the newest first.
func (m *member) created() []trace.Entry {
	entries := slices.DeleteFunc(m.written.Entries(), func(e trace.Entry) bool {
		_, older := m.originals.Load(e.Ref)
		return !e.Created || older || m.isSpared(e)
	})
	slices.Reverse(entries)
	return entries
}

// empty deletes as a user would at first, and then by force. It reports whether it took anything from a subject by force.
func (m *member) empty(ctx context.Context) (forced bool, err error) {
	s, err := m.Open(sandbox.Options{Scope: sandbox.WholeHost})
	if err != nil {
		return false, err
	}
	defer s.Close()
	client, err := m.Main().Direct.As(m.Bystander("harness").Config())
	if err != nil {
		return false, err
	}
	remove := func(e trace.Entry) (found bool) {
		err := client.Resource(e.Resource).Namespace(e.Namespace).Delete(ctx, e.Name, metav1.DeleteOptions{})
		if apierrors.IsNotFound(err) {
			m.written.Add(trace.Write{Ref: e.Ref, Changed: true, Gone: true})
		}
		return err == nil
	}
	isInput := func(e trace.Entry) bool { return e.Creator.IsScenario() && !e.Is("namespaces") }
	// The objects with finalizers go first, so that the subject still finds what they refer to.
	held := func(e trace.Entry) bool { return isInput(e) && e.Finalizers }
	for _, e := range m.created() {
		if held(e) {
			remove(e)
		}
	}
	// A subject that only repeats what has failed is not waited for.
	s.Gate.BeginStep(gate.Step{IgnoresRetries: true})
	s.Gate.NoteActivity()
	pace := sandbox.Pace{Silence: limits.Time.Unchecked, Limit: limits.Time.Finalize, SkipReadiness: true}
	s.PollUntilQuiet(ctx, pace, pollInterval, func() bool { return !slices.ContainsFunc(m.created(), held) || s.Err() != nil })
	// What is inside a namespace goes with it. What is outside goes last, as it may belong to something inside.
	for round := 0; ; round++ {
		// What a subject or a fake makes again and again is part of the plane.
		left := slices.DeleteFunc(m.created(), func(e trace.Entry) bool { return round > 2 && !e.Creator.IsScenario() })
		if len(left) == 0 {
			return forced, nil
		}
		namespaces := sets.New[string]()
		for _, e := range left {
			if e.Is("namespaces") {
				namespaces.Insert(e.Name)
			}
		}
		for _, e := range left {
			if e.Finalizers && e.Tested && (held(e) || round > 0) {
				m.RemoveFinalizers(ctx, e)
				forced = true
			}
			if !namespaces.Has(e.Namespace) && (e.Creator.IsScenario() || e.Is("namespaces") || round > 0) {
				forced = remove(e) && e.Creator == tap.Subject || forced
			}
		}
		if round > 0 && m.SharedErr() != nil {
			_ = m.Revive(ctx)
		}
		if err := m.awaitProgress(ctx, s); err != nil {
			return forced, fmt.Errorf("%s is still there: %w", left[0].Ref, err)
		}
	}
}

// awaitProgress returns when nothing is left, or when the deletions so far have run their course.
func (m *member) awaitProgress(ctx context.Context, s *sandbox.Sandbox) error {
	s.Gate.NoteActivity()
	pace := sandbox.Pace{Silence: limits.Time.Settled, Limit: limits.Time.Hold, SkipReadiness: true}
	s.PollUntilQuiet(ctx, pace, pollInterval, func() bool { return len(m.created()) == 0 })
	return context.Cause(ctx)
}

func (m *member) restore(ctx context.Context) (err error) {
	defer m.originals.Clear()
	for key, value := range m.originals.Range {
		ref, original := key.(tap.Ref), value.(*unstructured.Unstructured)
		client := m.Direct(ref)
		err = errors.Join(err, retry.RetryOnConflict(retry.DefaultRetry, func() error {
			live, err := client.Get(ctx, ref.Name, metav1.GetOptions{})
			if apierrors.IsNotFound(err) {
				original.SetResourceVersion("")
				_, err = client.Create(ctx, original, metav1.CreateOptions{})
			} else if err == nil {
				original.SetResourceVersion(live.GetResourceVersion())
				original.SetUID(live.GetUID())
				_, err = client.Update(ctx, original, metav1.UpdateOptions{})
			}
			return err
		}))
	}
	return err
}
