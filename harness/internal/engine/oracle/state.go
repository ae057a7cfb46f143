package oracle

import (
	"fmt"
	"slices"

	"github.com/reconform/reconform/harness/internal/observe/snapshot"
)

const maxDifferences = 20

// SameState finds that a run has ended in another state than the clean runs.
type SameState struct {
	Clean snapshot.Baseline
	// Excuse, if set, picks the differences that do not count.
	Excuse func(snapshot.Difference) bool
}

// Differences returns those that count, the gravest first. There are none unless there is a State on both sides.
func (s SameState) Differences(state *snapshot.State) []snapshot.Difference {
	if state == nil || len(s.Clean) == 0 {
		return nil
	}
	return slices.DeleteFunc(s.Clean.Differences(state), func(d snapshot.Difference) bool { return s.Excuse != nil && s.Excuse(d) })
}

// Judge lists the differences.
func (s SameState) Judge(o Observation) (problems []Problem) {
	differences := s.Differences(o.State)
	for _, d := range differences[:min(len(differences), maxDifferences)] {
		problems = append(problems, Problem{"state", d.String()})
	}
	if more := len(differences) - maxDifferences; more > 0 {
		problems = append(problems, Problem{"state", fmt.Sprintf("and %d more differences", more)})
	}
	return problems
}
