package oracle

import (
	"fmt"

	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/engine/finding"
)

// Quiet finds that the subject did not go quiet, whatever kept it busy.
type Quiet struct{}

// Judge says what the subject kept changing, if it changed anything.
func (Quiet) Judge(o Observation) []finding.Problem {
	if !o.Restless {
		return nil
	}
	message := fmt.Sprintf("the subject did not go quiet within %s", limits.Time.SettleLimit)
	return append([]finding.Problem{{Check: "restless", Summary: message}}, HotLoop{}.Judge(o)...)
}
