package oracle

import (
	"fmt"

	"github.com/reconform/reconform/harness/internal/engine/finding"
	"github.com/reconform/reconform/harness/internal/engine/noise"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
)

const maxDifferences = 20

// SameState finds that a run has ended in another state than the clean runs.
type SameState struct {
	Clean snapshot.Baseline
	// Comparison adds to the noise rules of any replay.
	Comparison noise.Comparison
}

// Differences returns those that count, the gravest first. There are none unless there is a State on both sides.
func (s SameState) Differences(state *snapshot.State) (found []snapshot.Difference) {
	if state == nil || len(s.Clean) == 0 {
		return nil
	}
	for _, d := range (noise.Context{Comparison: noise.Replay | s.Comparison}).Weigh(s.Clean.Differences(state)) {
		found = append(found, d.Difference)
	}
	return found
}

// Judge lists the differences.
func (s SameState) Judge(o Observation) (problems []finding.Problem) {
	differences := s.Differences(o.State)
	for _, d := range differences[:min(len(differences), maxDifferences)] {
		problems = append(problems, finding.Problem{Check: "state", Summary: d.String()})
	}
	if more := len(differences) - maxDifferences; more > 0 {
		problems = append(problems, finding.Problem{Check: "state", Summary: fmt.Sprintf("and %d more differences", more)})
	}
	return problems
}
