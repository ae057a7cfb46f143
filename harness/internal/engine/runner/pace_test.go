package runner

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestWhenTheNextCaseStarts(t *testing.T) {
	const ms = time.Millisecond
	for name, c := range map[string]struct {
		cores int
		first func(*turn)
		want  time.Duration
	}{
		"at once with a core to spare":   {2, func(*turn) {}, 0},
		"at once if cores are unlimited": {0, func(*turn) {}, 0},
		"when the first ends":            {1, func(t *turn) { time.AfterFunc(100*ms, t.end) }, 100 * ms},
		"when the first only waits":      {1, func(t *turn) { time.AfterFunc(200*ms, t.working) }, 200*ms + waitingAfter},
		"even if the first keeps logging": {1, func(t *turn) {
			for at := 300 * ms; at < maxTurn; at += 300 * ms {
				time.AfterFunc(at, t.working)
			}
		}, maxTurn},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				cores, began := newCores(c.cores), time.Now()
				c.first(cores.take())
				cores.take()
				if got := time.Since(began); got != c.want {
					t.Errorf("it started after %s, want %s", got, c.want)
				}
			})
		})
	}
}
