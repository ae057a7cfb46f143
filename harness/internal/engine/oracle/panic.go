package oracle

import (
	"slices"
	"strings"

	"github.com/reconform/reconform/harness/internal/engine/finding"
)

// Panic finds that the subject has logged a panic, even if it has recovered.
type Panic struct{}

// Judge names each place at which it has.
func (Panic) Judge(o Observation) (problems []finding.Problem) {
	for _, logged := range o.Panics {
		found := logged.Diagnose()
		cause, place := found.Identity()
		if !slices.ContainsFunc(problems, func(p finding.Problem) bool { return p.Cause == cause && p.Place == place }) {
			lines := strings.Split(found.String(), "\n")
			problems = append(problems, finding.Problem{
				Check: "panic", Cause: cause, Place: place, Summary: "the subject panicked: " + lines[0], Details: lines[1:],
			})
		}
	}
	return problems
}
