package oracle

import (
	"fmt"

	"github.com/reconform/reconform/harness/internal/snapshot"
)

const maxDifferences = 20

// SameState finds that a run has ended in another state than the clean runs.
type SameState struct{ Clean snapshot.Baseline }

// Judge lists the differences, the gravest first. It finds none unless there is a State on both sides.
func (s SameState) Judge(o Observation) (problems []Problem) {
	if o.State == nil || len(s.Clean) == 0 {
		return nil
	}
	differences := s.Clean.Differences(o.State)
	for _, d := range differences[:min(len(differences), maxDifferences)] {
		problems = append(problems, Problem{"state", d.String()})
	}
	if more := len(differences) - maxDifferences; more > 0 {
		problems = append(problems, Problem{"state", fmt.Sprintf("and %d more differences", more)})
	}
	return problems
}
