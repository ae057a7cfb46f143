package kong

import (
	"fmt"
	"net/http"
	"slices"

	"github.com/reconform/reconform/harness/internal/engine/fault"
	"github.com/reconform/reconform/harness/internal/sandbox"
	"github.com/reconform/reconform/harness/internal/sandbox/objects"
)

var variants = []string{"fail", "drop", "restart"}

// Faults is the kind of replay that fails a push, drops its answer, or restarts Kong empty after it.
var Faults = fault.Kind{
	Name: "kong", Variants: variants,
	Plan: func(s *sandbox.Sandbox) []fault.Point {
		var pushes []push
		for _, k := range objects.Handlers[*object](objects.Of(s)) {
			k.mu.Lock()
			pushes = append(pushes, k.pushes...)
			k.mu.Unlock()
		}
		return planFaults(pushes, objects.Of(s).Watched(resource))
	},
	New: func(base *fault.Base) fault.Fault { return &pushFault{base} },
}

// push is what a clean run shows of one: the step that it came in, and Kong's answer.
type push struct {
	step string
	code int
}

// planFaults leaves out restarts if Kong is watched, as one would itself break what an Invariant says of it.
func planFaults(pushes []push, watched bool) (points []fault.Point) {
	for i, p := range pushes {
		moment := fault.Moment{
			Class: fmt.Sprintf("push %d, answered with %d", i+1, p.code),
			Step:  p.step, Earlier: slices.IndexFunc(pushes, func(other push) bool { return other.step == p.step }),
		}
		for _, variant := range variants {
			if variant != "restart" || p.code/100 == 2 && !watched {
				points = append(points, fault.Point{Variant: variant, Target: "push", Nth: i + 1, Moment: moment})
			}
		}
	}
	return points
}

type pushFault struct{ *fault.Base }

// strike is given each push. Unless it reports that it has answered, it has delivered the push.
func (f *pushFault) strike(k *object, x *exchange) (answered bool) {
	if x.Idle || !f.Count() {
		k.deliver(x)
		f.NoteRecovery()
		return false
	}
	f.AwaitRecovery()
	switch f.Variant {
	case "fail":
		f.Struck("Kong answered push %d with 500, once.", f.Nth)
		x.Respond(http.StatusInternalServerError, "", `{"message":"An unexpected error occurred"}`)
		return true
	case "drop":
		k.deliver(x)
		f.Struck("Push %d reached Kong, but the answer was lost.", f.Nth)
		x.Drop()
	default:
		k.deliver(x)
		if k.server.Restart(k.set.Context()) == nil {
			f.Struck("Kong restarted empty right after push %d.", f.Nth)
		}
	}
	return false
}
