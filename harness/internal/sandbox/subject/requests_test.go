package subject

import (
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"github.com/reconform/reconform/harness/internal/base/clock"
	"github.com/reconform/reconform/harness/internal/observe/tap"
)

// An operator registers its webhooks only once its caches are full. A case that ran during the wait would pass for want of them.
func TestTheWaitAfterA429IsNoSilence(t *testing.T) {
	for code, want := range map[int]time.Duration{http.StatusOK: 0, http.StatusForbidden: 0, http.StatusTooManyRequests: time.Second} {
		synctest.Test(t, func(t *testing.T) {
			p := &Process{clock: &clock.Clock{}}
			asked := p.clock.Now()
			p.lastRequest.Store(&asked)
			p.noteThrottling(&tap.Answer{Code: code})
			if got := p.silentFrom().Sub(asked); got != want {
				t.Errorf("after a %d the silence begins in %s, want %s", code, got, want)
			}
		})
	}
}
