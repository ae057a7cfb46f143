package campaign

import (
	"sync/atomic"
	"testing"
	"testing/synctest"
)

func TestASpareWorkerTakesThePlaceOfOneThatStepsAside(t *testing.T) {
	for _, c := range []struct{ parallel, spare, stepAside, want int }{
		{parallel: 2, spare: 3, stepAside: 0, want: 2},
		{parallel: 2, spare: 3, stepAside: 1, want: 3},
		{parallel: 2, spare: 3, stepAside: 9, want: 5},
		{parallel: 2, spare: 0, stepAside: 9, want: 2},
	} {
		synctest.Test(t, func(t *testing.T) {
			var started atomic.Int64
			end := make(chan struct{})
			go runWorkers(c.parallel, c.spare, func(stepAside func()) bool {
				if started.Add(1) <= int64(c.stepAside) {
					stepAside()
					stepAside() // A chain may have several failures to confirm.
				}
				<-end
				return false
			})
			if synctest.Wait(); started.Load() != int64(c.want) {
				t.Errorf("%+v: %d are at work", c, started.Load())
			}
			close(end)
		})
	}
}
