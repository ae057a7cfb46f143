package session

import (
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// The clock in these tests is synctest's, so they take no time and cannot flake.
func TestHowLongTheGateHolds(t *testing.T) {
	const quiet = 40 * time.Millisecond
	const ms = time.Millisecond
	for name, c := range map[string]struct {
		prepare func(g *gate, busy *atomic.Bool)
		want    time.Duration
	}{
		"not at all before a write": {func(g *gate, _ *atomic.Bool) { g.touch() }, 0},
		"for the quiet period":      {func(g *gate, _ *atomic.Bool) { g.arm() }, quiet},
		"past the last activity": {func(g *gate, _ *atomic.Bool) {
			g.arm()
			time.AfterFunc(30*ms, g.touch)
		}, 30*ms + quiet},
		"past a request under way": {func(g *gate, _ *atomic.Bool) {
			g.arm()
			time.AfterFunc(200*ms, g.expect(time.Minute))
		}, 200*ms + quiet},
		"until what was due is given up": {func(g *gate, _ *atomic.Bool) {
			g.arm()
			g.expect(300 * ms)
		}, 300 * ms},
		"while the subject computes": {func(g *gate, busy *atomic.Bool) {
			g.arm()
			busy.Store(true)
			time.AfterFunc(95*ms, func() { busy.Store(false) })
		}, 100 * ms},
		"no longer than its bound": {func(g *gate, busy *atomic.Bool) {
			g.arm()
			busy.Store(true)
		}, maxHold + 4*quiet},
		"beyond its bound for a start": {func(g *gate, _ *atomic.Bool) {
			time.AfterFunc(2*time.Second, g.insist(time.Minute))
		}, 2*time.Second + quiet},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var busy atomic.Bool
				g := newGate(quiet, busy.Load)
				began := time.Now()
				c.prepare(g, &busy)
				g.pass(t.Context())
				g.pass(t.Context()) // A second read does not wait again.
				if got := time.Since(began); got != c.want {
					t.Errorf("it held for %s, want %s", got, c.want)
				}
			})
		})
	}
}
