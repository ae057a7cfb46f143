package gate

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/reconform/reconform/harness/internal/base/clock"
	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/observe/tap"
)

// switchGoal's checks begin with the read that it holds.
type switchGoal struct {
	first   *tap.Exchange
	reached atomic.Bool
}

func (g *switchGoal) BeginsCheck(x *tap.Exchange) bool { return x == g.first }
func (g *switchGoal) Reached(context.Context) bool     { return g.reached.Load() }

func TestHowLongACheckWaitsForItsGoal(t *testing.T) {
	const quiet, ms = 40 * time.Millisecond, time.Millisecond
	first, other := &tap.Exchange{}, &tap.Exchange{}
	for name, c := range map[string]struct {
		reads []*tap.Exchange
		// changes are the moments at which the goal is reached, and lost, in turn.
		changes []time.Duration
		want    time.Duration
	}{
		"for quiet, even if it is reached": {[]*tap.Exchange{first}, []time.Duration{0}, quiet},
		"for a change that comes late":     {[]*tap.Exchange{first}, []time.Duration{300 * ms}, 300*ms + quiet},
		"not for a state that passes":      {[]*tap.Exchange{first}, []time.Duration{300 * ms, 310 * ms, 600 * ms}, 600*ms + quiet},
		"in vain only once":                {[]*tap.Exchange{first, first}, nil, limits.Time.Hold},
		"not in the middle of a check":     {[]*tap.Exchange{other}, nil, quiet},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				g, goal := New(&clock.Clock{}, quiet, func() bool { return false }), &switchGoal{first: first}
				began := time.Now()
				g.BeginStep(Step{Goal: goal})
				g.NoteInput()
				for i, at := range c.changes {
					time.AfterFunc(at, func() { goal.reached.Store(i%2 == 0); g.NoteChange() })
				}
				for _, x := range c.reads {
					g.Admit(t.Context(), x)
				}
				if got := time.Since(began); got != c.want {
					t.Errorf("it held for %s, want %s", got, c.want)
				}
			})
		})
	}
}

func TestWhichRequestsAreRetries(t *testing.T) {
	g := New(&clock.Clock{}, time.Millisecond, nil)
	expect := func(what string, request uint64, want bool) {
		t.Helper()
		if got := g.IsRetry(func() uint64 { return request }); got != want {
			t.Errorf("%s: got %t, want %t", what, got, want)
		}
	}
	g.BeginStep(Step{Goal: &switchGoal{}})
	expect("the first", 1, false)
	expect("another", 2, false)
	expect("the first again", 1, true)
	g.NoteChange()
	expect("the first, after a change", 1, false)
	g.BeginStep(Step{Goal: &switchGoal{}, ChecksAbsence: true})
	expect("with an errors file", 1, false)
	expect("again, with an errors file", 1, false)
	g.BeginStep(Step{})
	expect("with no goal", 1, false)
	expect("again, with no goal", 1, false)
}
