package sandbox

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/reconform/reconform/harness/internal/base/clock"
	"github.com/reconform/reconform/harness/internal/observe/gate"
	"github.com/reconform/reconform/harness/internal/observe/trace"
)

func TestWhenPollingEnds(t *testing.T) {
	const second, never = time.Second, time.Hour
	for name, c := range map[string]struct {
		worksFor, doneAt, want time.Duration
	}{
		"at once if it is done":           {never, 0, 0},
		"while the subject is at work":    {never, 3 * second, 3 * second},
		"when the subject has gone quiet": {3 * second, never, 5 * second},
		"at the limit":                    {never, never, 10 * second},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				real := &clock.Clock{}
				s := &Sandbox{Host: &Host{}, Clock: real, Gate: gate.New(real, 0, func() bool { return false }), Trace: &trace.Trace{}}
				began := time.Now()
				time.AfterFunc(c.worksFor, s.Gate.Expect(never))
				pace := Pace{Silence: 2 * second, Limit: 10 * second, SkipReadiness: true}
				done := s.PollUntilQuiet(t.Context(), pace, second, func() bool { return time.Since(began) >= c.doneAt })
				if took := time.Since(began); took != c.want || done != (c.doneAt != never) {
					t.Errorf("it returned %t after %s, want %s", done, took, c.want)
				}
			})
		})
	}
}
