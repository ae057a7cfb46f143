package gate

import (
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/reconform/reconform/harness/internal/base/clock"
	"github.com/reconform/reconform/harness/internal/base/limits"
)

// The clock in these tests is synctest's, so they take no time and cannot flake.
func TestHowLongTheGateHolds(t *testing.T) {
	const quiet = 40 * time.Millisecond
	const ms = time.Millisecond
	for name, c := range map[string]struct {
		prepare func(g *Gate, busy *atomic.Bool)
		want    time.Duration
	}{
		"not at all before a write": {func(g *Gate, _ *atomic.Bool) { g.NoteActivity() }, 0},
		"for the quiet period":      {func(g *Gate, _ *atomic.Bool) { g.NoteInput() }, quiet},
		"past the last activity": {func(g *Gate, _ *atomic.Bool) {
			g.NoteInput()
			time.AfterFunc(30*ms, g.NoteActivity)
		}, 30*ms + quiet},
		"past a request under way": {func(g *Gate, _ *atomic.Bool) {
			g.NoteInput()
			time.AfterFunc(200*ms, g.Expect(time.Minute))
		}, 200*ms + quiet},
		"until what was due is given up": {func(g *Gate, _ *atomic.Bool) {
			g.NoteInput()
			g.Expect(300 * ms)
		}, 300 * ms},
		"while the subject computes": {func(g *Gate, busy *atomic.Bool) {
			g.NoteInput()
			busy.Store(true)
			time.AfterFunc(95*ms, func() { busy.Store(false) })
		}, 100 * ms},
		"past a blink in a long computation": {func(g *Gate, busy *atomic.Bool) {
			g.NoteInput()
			busy.Store(true)
			time.AfterFunc(295*ms, func() { busy.Store(false) })
			time.AfterFunc(305*ms, func() { busy.Store(true) })
			time.AfterFunc(495*ms, func() { busy.Store(false) })
		}, 530 * ms},
		"no longer than its bound": {func(g *Gate, busy *atomic.Bool) {
			g.NoteInput()
			busy.Store(true)
		}, limits.Time.Hold + 4*quiet},
		"beyond its bound for a start": {func(g *Gate, _ *atomic.Bool) {
			time.AfterFunc(2*time.Second, g.ExpectSlow(time.Minute))
		}, 2*time.Second + quiet},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var busy atomic.Bool
				g := New(&clock.Clock{}, quiet, busy.Load)
				began := time.Now()
				c.prepare(g, &busy)
				g.Pass(t.Context())
				g.Pass(t.Context()) // A second read does not wait again.
				if got := time.Since(began); got != c.want {
					t.Errorf("it held for %s, want %s", got, c.want)
				}
			})
		})
	}
}
