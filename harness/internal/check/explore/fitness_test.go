package explore

import (
	"testing"

	"github.com/reconform/reconform/harness/internal/check/execute"
)

// A kind that the operator does not watch, and that has no sample, is never created.
func TestAKindThatWasNeverTriedAwaitsNothing(t *testing.T) {
	if waits := whatIdleAwaits(execute.Record{}); waits != "" {
		t.Errorf("it waits for %s", waits)
	}
}
