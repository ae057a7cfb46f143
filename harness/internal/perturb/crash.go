package perturb

import "github.com/reconform/reconform/harness/internal/session"

// crash forwards a write, withholds the answer, kills the subject and starts it again.
type crash struct {
	point
	strike
}

func planCrashes(r *recording) []point { return r.subjectWrites() }

func (f *crash) Disturb(s *session.Session, c *session.Call) bool {
	if !f.isWrite(s, c) || !c.CarryOut().Changed || !f.count(f.nth) || !c.Process.Crash(s.Context()) {
		return false
	}
	f.struck(s, "The subject was killed right after its %s, and started again.", requestOf(c))
	c.API.Drop()
	return true
}
