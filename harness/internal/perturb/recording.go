package perturb

import (
	"context"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/reconform/reconform/harness/internal/api/v1alpha1"
	"github.com/reconform/reconform/harness/internal/session"
)

const (
	// settlePeriod is the silence after which the end state is read.
	settlePeriod = 120 * time.Millisecond
	// patientPeriod is the silence before an end state that differs is believed. A retry may be due.
	patientPeriod = 2 * time.Second
	// settleLimit is the time after which a subject counts as never going quiet.
	settleLimit = 15 * time.Second
)

// recording is what a passing run did, and how it ended.
type recording struct {
	namespace   string
	writes      []session.Write
	pushes      []session.Push
	watchesKong bool
	// panic is the subject's first report of one.
	panic string
	// state is the end, and objects is that without Kong. Both are nil if the subject did not go quiet.
	state, objects *state
}

// record reads the end state after a silence of the given length, unless that is zero.
func record(ctx context.Context, s *session.Session, silence time.Duration) (*recording, error) {
	s.AwaitReady(ctx)
	settled := silence > 0 && s.Settle(ctx, silence, settleLimit)
	r := &recording{namespace: s.Namespace, writes: s.Writes(), pushes: s.Pushes(), watchesKong: s.WatchesKong()}
	for _, p := range s.Processes() {
		if line := p.Panic(); line != "" {
			r.panic = line
		}
	}
	if !settled {
		return r, ctx.Err()
	}
	r.objects = newState(s.Namespace)
	if err := r.readObjects(ctx, s); err != nil {
		return nil, err
	}
	var err error
	r.state, err = r.objects.withKong(s.Kongs())
	return r, err
}

// readObjects reads whatever the scenario or the subject has written.
func (r *recording) readObjects(ctx context.Context, s *session.Session) error {
	read := map[session.Ref]bool{}
	for _, w := range r.writes {
		if !w.Changed || !w.BySubject && !w.ByScenario || w.Resource.Resource == "events" || w.Resource.Group == v1alpha1.Group || w.Name == "" {
			continue
		}
		id := r.objects.identify(w)
		if w.BySubject {
			r.objects.tally(id, w)
		}
		// The same object may be written in several versions.
		key := w.Ref
		key.Resource.Version = ""
		if read[key] {
			continue
		}
		read[key] = true
		cluster, err := s.Cluster(w.Cluster)
		if err != nil {
			return err
		}
		object, err := cluster.Direct.Resource(w.Resource).Namespace(w.Namespace).Get(ctx, w.Name, metav1.GetOptions{})
		if err == nil {
			r.objects.addObject(id, object)
		} else if !apierrors.IsNotFound(err) {
			return fmt.Errorf("reading the end state: %w", err)
		}
	}
	return nil
}
