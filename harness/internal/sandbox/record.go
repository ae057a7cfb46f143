package sandbox

import (
	"time"

	"github.com/reconform/reconform/harness/internal/base/api/v1alpha1"
	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/observe/trace"
)

// record makes a request count as activity while it is under way, and puts a write into the trace.
func (s *Sandbox) record(x *tap.Exchange) {
	var sent time.Time
	done, role := func() {}, x.Sender.Role
	x.Observe(tap.Observer{
		Sent: func() {
			sent = time.Now()
			if !role.IsScenario() && !x.IsHeartbeat() && (role != tap.Subject || !s.Gate.IsRetry(x.Digest)) {
				done = s.Gate.Expect(limits.Time.Request)
			}
		},
		Answered: func(a *tap.Answer) {
			if x.Verb == "watch" {
				done()
			} else if x.IsWrite() {
				s.recordWrite(x, a, sent)
			}
		},
		Ended: func() { done() },
	})
}

func (s *Sandbox) recordWrite(x *tap.Exchange, a *tap.Answer, sent time.Time) {
	if x.Sender.Role.IsScenario() && x.APIGroup != v1alpha1.Group {
		defer s.Gate.NoteInput()
	}
	if x.IsHeartbeat() {
		return
	}
	w := trace.NewWrite(x, a)
	if w.Role.IsScenario() && !w.Is("namespaces") {
		s.caseLog.AddName(w.Name)
	}
	for _, p := range s.Processes() {
		w.Watched = w.Watched || p.Watches.Cover(x)
		if a.Changed {
			p.Watches.AwaitDelivery(s.Gate, x, a, sent)
		}
	}
	s.Trace.Add(w)
	if a.Changed {
		s.Gate.NoteChange()
	}
}

// followSubject records the permissions that a subject's request needs, and follows its watches.
func (r router) followSubject(x *tap.Exchange, sandboxes []*Sandbox) {
	x.Observe(tap.Observer{Answered: func(a *tap.Answer) {
		used, lacking := x.Rules(a)
		r.host.permissions.Add(used, lacking)
		for _, s := range sandboxes {
			s.permissions.Add(used, lacking)
		}
	}})
	if x.IsWrite() && x.IsLeaderLock() {
		r.process.Watches.IgnoreDelivery(x)
	}
	if x.Verb == "watch" {
		r.process.Watches.Follow(x, func() {
			for _, s := range sandboxes {
				if !x.IsHeartbeat() {
					s.Gate.NoteActivity()
				}
			}
		})
	}
}
