// Package finding has what every judgement reports, and the one policy by which a problem becomes a finding.
package finding

import (
	"strings"

	"github.com/reconform/reconform/reports"
)

// MaxDetails is how many details of one sort a problem shows.
const MaxDetails = 5

// Problem is something that a check or an oracle has seen.
type Problem struct {
	// Check names the check or the oracle, as in "panic".
	Check string
	// Level is what it is once it has been confirmed.
	Level reports.FindingLevel
	// Cause is the same for problems that are one finding, as in "Service metadata.annotations". It survives edits to the source.
	Cause string
	// Place, if set, tells apart problems of one Cause within a run, as a line of the source does.
	Place string
	// Summary is one line, and Details are the evidence.
	Summary string
	Details []string
}

// Text has the summary and the details of each problem, a line each.
func Text(problems ...Problem) string {
	var lines []string
	for _, p := range problems {
		lines = append(append(lines, p.Summary), p.Details...)
	}
	return strings.Join(lines, "\n")
}
