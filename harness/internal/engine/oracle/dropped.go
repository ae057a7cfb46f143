package oracle

import (
	"fmt"

	"github.com/reconform/reconform/harness/internal/engine/finding"
)

// Dropped finds that the trace is not whole, so that other oracles may have missed something.
type Dropped struct{}

// Judge says how much is missing.
func (Dropped) Judge(o Observation) []finding.Problem {
	if o.Dropped == 0 {
		return nil
	}
	return []finding.Problem{{
		Check:   "trace",
		Summary: fmt.Sprintf("the trace keeps the first %d writes; %d more were not recorded", len(o.Writes), o.Dropped),
	}}
}
