package session

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/reconform/reconform/harness/internal/api/v1alpha1"
	"github.com/reconform/reconform/harness/internal/kongtap"
	"github.com/reconform/reconform/reports"
)

// noticeLimit is how long the gate waits for a subject to come to a Kong that has changed.
const noticeLimit = 600 * time.Millisecond

// kong carries out a Kong object.
type kong struct {
	session *Session
	name    string
	tap     *kongtap.Tap

	mu sync.Mutex
	// noticed is called at the next request.
	noticed func()
}

func newKong(s *Session, name string) (_ *kong, err error) {
	k := &kong{session: s, name: name}
	if k.tap, err = kongtap.New(s.hub.Kong, k.serve); err != nil {
		return nil, err
	}
	s.Redactor.Add(k.tap.Secret)
	return k, nil
}

func (k *kong) apply(ctx context.Context, spec v1alpha1.KongSpec) error {
	s := k.session
	if err := k.tap.Apply(ctx, spec); err != nil {
		if _, ours := errors.AsType[*kongtap.StartError](err); ours || errors.Is(err, kongtap.ErrFixedVersion) {
			s.fail(err)
		}
		return err
	}
	if s.hub.KongVersion() == "" && spec.Version == "" {
		version := k.tap.Version(ctx)
		s.hub.mu.Lock()
		s.hub.kongVersion = version
		s.hub.mu.Unlock()
	}
	if k.tap.Status().Pushes == 0 && len(s.Processes()) == 0 {
		return nil
	}
	s.gate.arm()
	if spec.Fault == nil {
		k.mu.Lock()
		k.noticed = s.gate.expect(noticeLimit)
		k.mu.Unlock()
	}
	return nil
}

func (k *kong) serve(x *kongtap.Exchange) {
	s := k.session
	k.mu.Lock()
	if k.noticed != nil {
		k.noticed()
		k.noticed = nil
	}
	k.mu.Unlock()
	if !x.Idle {
		s.gate.touch()
	}
	if x.Push && !x.Idle {
		s.Redactor.AddKongConfig(x.Body)
	}
	if x.Push {
		for _, p := range s.Processes() {
			p.pushed()
		}
	}
	c := &Call{Kong: x, kong: k, sessions: []*Session{s}}
	if f := x.Fault; f != nil {
		if !x.Idle {
			s.Note(reports.MomentFault, "harness", "Kong: %s", f.Action)
		}
		if f.Action == v1alpha1.Drop {
			c.Deliver()
		}
	} else if c.disturbed() {
		return
	} else {
		c.Deliver()
	}
	x.Finish()
}

func (k *kong) carryOut(x *kongtap.Exchange) {
	s := k.session
	if !x.Idle {
		defer s.gate.expect(requestLimit)()
	}
	if x.Push {
		k.publish()
		defer k.publish()
	}
	code := x.CarryOut()
	if !x.Push {
		return
	}
	s.trace.mu.Lock()
	if len(s.trace.pushes) < maxWrites {
		s.trace.pushes = append(s.trace.pushes, Push{Code: code, Repeat: x.Idle})
	}
	s.trace.mu.Unlock()
	if !x.Idle {
		s.Note(reports.MomentPush, "", "POST /config: %d", code)
	}
}

// publish stores the status now if an Invariant has to see each state of Kong.
// It is called before a push too, as a restart may have come since the last one.
func (k *kong) publish() {
	s := k.session
	if s.WatchesKong() {
		if err := s.storeStatus(s.ctx, "kongs", k.name); err != nil {
			s.fail(err)
		}
	}
}

func (k *kong) status(context.Context) (v1alpha1.KongStatus, error) { return k.tap.Status(), nil }

func (k *kong) remove() { _ = k.tap.Close() } // Nothing more can be done about a listener.

// Kong returns the Kong with the given name, or else the first, or else a new one.
func (s *Session) Kong(ctx context.Context, name string) (*kongtap.Tap, error) {
	kongs := handlers[*kong](s)
	if len(kongs) == 0 {
		if err := Apply(ctx, s, "Kong", "kong", v1alpha1.KongSpec{}); err != nil {
			return nil, err
		}
		if kongs = handlers[*kong](s); len(kongs) == 0 {
			return nil, errClosed
		}
	}
	return kongs[max(0, slices.IndexFunc(kongs, func(k *kong) bool { return k.name == name }))].tap, nil
}

// Kongs returns the status of each Kong, by name.
func (s *Session) Kongs() map[string]v1alpha1.KongStatus {
	all := map[string]v1alpha1.KongStatus{}
	for _, k := range handlers[*kong](s) {
		all[k.name] = k.tap.Status()
	}
	return all
}

// WatchesKong reports whether an Invariant is about Kong.
func (s *Session) WatchesKong() bool {
	return slices.ContainsFunc(handlers[*invariant](s), (*invariant).watchesKong)
}
