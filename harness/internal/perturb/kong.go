package perturb

import (
	"net/http"

	"github.com/reconform/reconform/harness/internal/session"
)

var kongVariants = []string{"fail", "drop", "restart"}

// kongFault fails a push, drops its answer, or restarts Kong empty after it.
type kongFault struct {
	point
	strike
}

func planKongFaults(r *recording) (points []point) {
	nth := 0
	for _, push := range r.pushes {
		if push.Repeat {
			continue
		}
		nth++
		for _, variant := range kongVariants {
			// The restart itself would break what an Invariant says of Kong.
			if variant != "restart" || push.Code/100 == 2 && !r.watchesKong {
				points = append(points, point{variant: variant, target: "push", nth: nth})
			}
		}
	}
	return points
}

func (f *kongFault) Disturb(s *session.Session, c *session.Call) bool {
	x := c.Kong
	if x == nil || !x.Push {
		return false
	}
	if x.Idle || !f.count(f.nth) {
		c.Deliver()
		f.noteRecovery()
		return false
	}
	f.awaitRecovery(s)
	switch f.variant {
	case "fail":
		f.struck(s, "Kong answered push %d with 500, once.", f.nth)
		x.Respond(http.StatusInternalServerError, "", `{"message":"An unexpected error occurred"}`)
		return true
	case "drop":
		c.Deliver()
		f.struck(s, "Push %d reached Kong, but the answer was lost.", f.nth)
		x.Drop()
	default:
		c.Deliver()
		if x.Tap.Restart(s.Context()) == nil {
			f.struck(s, "Kong restarted empty right after push %d.", f.nth)
		}
	}
	return false
}
