package runner

import (
	"context"
	"testing"
	"testing/synctest"
	"time"
)

func TestWhenTheNextCaseStarts(t *testing.T) {
	const ms = time.Millisecond
	for name, c := range map[string]struct {
		options Options
		// The first case logs a line every 300 ms until logsFor, and ends at lasts.
		logsFor, lasts, want time.Duration
	}{
		"at once with a core to spare":      {Options{Parallel: 2, Cores: 2}, 0, time.Minute, 0},
		"at once if cores are unlimited":    {Options{Parallel: 2}, 0, time.Minute, 0},
		"when the first ends":               {Options{Parallel: 2, Cores: 1}, 0, 100 * ms, 100 * ms},
		"when the first only waits":         {Options{Parallel: 2, Cores: 1}, 300 * ms, time.Minute, 300*ms + waitingAfter},
		"even if the first keeps logging":   {Options{Parallel: 2, Cores: 1}, time.Minute, time.Minute, maxTurn},
		"never beyond the number asked for": {Options{Parallel: 1, Cores: 2}, 0, time.Minute, time.Minute},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				queue, began := c.options.jobQueue(), time.Now()
				var got time.Duration
				first := func(ctx context.Context) {
					logged := stepAsideWhenWaiting(ctx)
					for time.Since(began) < c.logsFor {
						time.Sleep(300 * ms)
						logged()
					}
					time.Sleep(c.lasts - time.Since(began))
				}
				queue.Push(task(false, first), task(false, func(context.Context) { got = time.Since(began) }))
				queue.Run(t.Context())
				if got != c.want {
					t.Errorf("it started after %s, want %s", got, c.want)
				}
			})
		})
	}
}
