package session

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/reconform/reconform/harness/internal/tap"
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
		"in vain only once":                {[]*tap.Exchange{first, first}, nil, maxHold},
		"not in the middle of a check":     {[]*tap.Exchange{other}, nil, quiet},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				p, goal := &pursuit{gate: newGate(quiet, func() bool { return false })}, &switchGoal{first: first}
				began := time.Now()
				p.begin(goal, false)
				p.gate.arm()
				for i, at := range c.changes {
					time.AfterFunc(at, func() { goal.reached.Store(i%2 == 0); p.noteChange() })
				}
				for _, x := range c.reads {
					p.admit(t.Context(), x)
				}
				if got := time.Since(began); got != c.want {
					t.Errorf("it held for %s, want %s", got, c.want)
				}
			})
		})
	}
}

func TestWhichRequestsGoInCircles(t *testing.T) {
	p := &pursuit{gate: newGate(time.Millisecond, nil)}
	expect := func(what string, request uint64, want bool) {
		t.Helper()
		if got := p.goesInCircles(func() uint64 { return request }); got != want {
			t.Errorf("%s: got %t, want %t", what, got, want)
		}
	}
	p.begin(&switchGoal{}, false)
	expect("the first", 1, false)
	expect("another", 2, false)
	expect("the first again", 1, true)
	p.noteChange()
	expect("the first, after a change", 1, false)
	p.begin(&switchGoal{}, true)
	expect("with an errors file", 1, false)
	expect("again, with an errors file", 1, false)
	p.begin(nil, false)
	expect("with no goal", 1, false)
	expect("again, with no goal", 1, false)
}
