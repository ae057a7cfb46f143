package perturb

import (
	"strconv"

	"github.com/reconform/reconform/harness/internal/session"
)

var errorVariants = []string{"409", "429", "500", "drop"}

// writeError refuses a write, or carries it out and drops the answer.
type writeError struct {
	point
	strike
}

func planErrors(r *recording) (points []point) {
	for _, p := range r.subjectWrites() {
		for _, p.variant = range errorVariants {
			points = append(points, p)
		}
	}
	return points
}

func (f *writeError) Disturb(s *session.Session, c *session.Call) bool {
	if !f.isWrite(s, c) {
		return false
	}
	if code, err := strconv.Atoi(f.variant); err == nil && f.isNext(f.nth) && f.count(f.nth) {
		f.struck(s, "The apiserver refused the subject's %s with %d, once.", requestOf(c), code)
		f.awaitRecovery(s)
		c.API.Refuse(code, "refused by a replay")
		return true
	}
	changed := c.CarryOut().Changed
	f.noteRecovery()
	if changed && f.count(f.nth) {
		f.struck(s, "The subject's %s was carried out, but the answer was lost.", requestOf(c))
		c.API.Drop()
	}
	return false
}
