package follow

import (
	"context"
	"testing"
	"time"

	"k8s.io/client-go/tools/cache"

	"github.com/reconform/reconform/internal/walltime/walltimetest"
)

func TestAPassIsDueOnTimeIfTheClockIsSetBackDuringIt(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
	defer cancel()
	clock, passes := &walltimetest.Clock{}, 0
	clock.Jump(time.Hour)
	ChangesAndTime(ctx, clock, nil, func([]cache.Store) (time.Time, error) {
		due := clock.Now().Add(time.Millisecond)
		clock.SetBack()
		if passes++; passes == 2 {
			cancel()
		}
		return due, nil
	})
	if passes != 2 {
		t.Errorf("it has made %d passes", passes)
	}
}
